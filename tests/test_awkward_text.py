import unicodedata

import pytest
from helpers import phrases
from hypothesis import given, settings
from hypothesis import strategies as st

from ko_samrank.text.cleaning import clean
from ko_samrank.text.keys import phrase_key
from ko_samrank.text.page import short_lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  인공지능 기술", {"기술": (7, 9)}),
        ("\n\t인공지능 기술", {"기술": (7, 9)}),
        ("인공지능   기술  발전", {"기술": (7, 9), "발전": (11, 13), "기술 발전": (7, 13)}),
        ("인공지능\r\n\r\n기술", {"인공지능": (0, 4), "기술": (8, 10)}),
        ("반도체😀시장", {"반도체": (0, 3), "시장": (4, 6)}),
        ("𠮷田 교수 연구", {"𠮷田 교수": (0, 5), "교수 연구": (3, 8)}),
        ("인공지능\x00기술 발전", {"기술 발전": (5, 10)}),
        ("인공지능\ud83d 기술", {"인공지능": (0, 4), "기술": (6, 8)}),
        ("인공\u200b지능", {"인공지능": (0, 5)}),
        ("반도\xad체", {"반도체": (0, 4)}),
        ("\ufeff반도체", {"반도체": (1, 4)}),
        ("인공지능\xa0기술", {"인공지능 기술": (0, 7)}),
        ("인공지능\u3000기술", {"인공지능 기술": (0, 7)}),
        ("ＡＩ 반도체", {"AI 반도체": (0, 6)}),
        ("딥러닝을", {"딥러닝": (0, 3)}),
        ("챗GPT와", {"챗GPT": (0, 4)}),
        ("반도체 [SEP] 시장 </s> 전망", {"반도체": (0, 3), "시장": (10, 12), "전망": (18, 20)}),
        ("①반도체 수출", {"반도체 수출": (1, 7)}),
        ("임신ㆍ출산 지원", {"임신·출산 지원": (0, 8)}),
    ],
    ids=ascii,
)
def test_spans_index_the_original(analyzer, text, expected):
    found = phrases(analyzer, text)
    assert {phrase: found.get(phrase) for phrase in expected} == {phrase: [span] for phrase, span in expected.items()}


@pytest.mark.parametrize("text", ["", "   ", "\r\n", "😀😀", "...", "\x00", "ㅋㅋㅋ"], ids=ascii)
def test_no_words_give_no_phrases(analyzer, text):
    assert phrases(analyzer, text) == {}


@pytest.mark.parametrize("text", ["캐리비안의\n\n해적을", "인공지능\r\n\r\n기술", "반도체\u2028시장", "반도체😀시장"])
def test_no_phrase_crosses_a_break(analyzer, text):
    found = phrases(analyzer, text)
    assert found
    assert all(text[start:end].isalpha() for spans in found.values() for start, end in spans)


def test_decomposed_hangul_gives_the_same_phrases(analyzer):
    text = "정부는 반도체 산업을 키우려고 연구 인력을 늘렸다."
    decomposed = unicodedata.normalize("NFD", text)
    found = phrases(analyzer, decomposed)
    assert list(found) == list(phrases(analyzer, text))
    [(start, end)] = found["반도체 산업"]
    assert decomposed[start:end] == unicodedata.normalize("NFD", "반도체 산업")


def test_a_very_long_line_is_cut_between_sentences_and_loses_nothing():
    text = "반도체 수출이 늘었다. " * 300 + "가" * 2500
    lines = list(short_lines(text))
    assert all(text[offset : offset + len(line)] == line and len(line) <= 1000 for offset, line in lines)
    assert lines[0][1].endswith("늘었다.")
    assert "".join(line for _, line in lines).replace(" ", "") == text.replace(" ", "")


PIECES = st.one_of(
    st.sampled_from(
        ["인공지능", "반도체", "기술", "을", "의 ", "했다. ", "GPT-4", "ＡＩ", "C++", "3차", "𠮷", "é", "e\u0301"]
    ),
    st.sampled_from(
        [*" \t\r\n\xa0\u3000\u2028\x00\x1b\x1c\x85\u200b\u200d\xad\ufeff\ud83d😀·㈜㎞", "👩‍💻", "\u1112\u1161"]
    ),
    st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3), max_size=3),
    st.text(st.characters(max_codepoint=0x17F), max_size=3),
    st.characters(),
)
TEXTS = st.lists(PIECES, max_size=25).map("".join)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(TEXTS)
def test_clean_text_is_tidy_and_maps_back_in_order(text):
    cleaned = clean(text)
    cleaned.text.encode()
    assert cleaned.text == "\n".join(" ".join(line.split()) for line in cleaned.text.split("\n") if line)
    assert len(cleaned.starts) == len(cleaned.ends) == len(cleaned.text)
    assert all(0 <= start < end <= len(text) for start, end in zip(cleaned.starts, cleaned.ends, strict=True))
    assert list(cleaned.starts) == sorted(cleaned.starts)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(TEXTS)
def test_every_span_spells_its_phrase(analyzer, text):
    for phrase, spans in phrases(analyzer, text).items():
        assert phrase == phrase.strip()
        assert "\n" not in phrase
        assert all(phrase_key(clean(text[start:end]).text) == phrase_key(phrase) for start, end in spans)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_any_text_gets_scores_between_0_and_1(tiny, text, title):
    for phrase in tiny.extract(text, title=title, top_k=None):
        assert 0 <= phrase.score <= 1
        assert phrase.spans or phrase.title_spans
        assert all(0 <= start < end <= len(text) for start, end in phrase.spans)
        assert all(0 <= start < end <= len(title) for start, end in phrase.title_spans)
