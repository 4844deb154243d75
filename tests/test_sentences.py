import json

import pytest
from files import OUTPUT_SUFFIXES, load, save
from helpers import ARTICLE
from hypothesis import given
from hypothesis import strategies as st

from ko_samrank import Document, KoSamrankError, evaluate
from ko_samrank.attention.reader import AttentionReader
from ko_samrank.text.cleaning import clean
from ko_samrank.text.sentences import sentence_spans
from ko_samrank.tuning.rouge import Rouge


def split(text):
    cleaned = clean(text).text
    return [cleaned[start:end] for start, end in sentence_spans(cleaned)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["금리는 3.5%로 올랐다.", "물가는 어떤가?", "크게 뛰었다!"],
        ["회의는 2024. 8. 13.(화) 열린다.", "접수는 8. 20. 마감한다."],
        ["그는 “수출이 늘었다. 더 늘 것이다.”라고 말했다.", "시장은 반겼다."],
        ['그는 "수출이 늘었다. 더 늘 것이다." 라고 말했다.', "시장은 반겼다."],
        ["“수출이 늘었다.”", "장관의 말이다."],
        ["지원금(1인 기준이다. 세전)을 준다.", "’24년부터다."],
        ["가. 지원 대상은 청년이다.", "김 ○○ 씨가 받았다."],
        ["‘24년 예산은 늘었다.", "그래서 ’25년 계획을 세웠다.", "고 김대중 대통령도 그랬다."],
        ["예능 [뭉쳐야 찬다! 시즌2]와 《간다! 지금》이 떴다.", "김○ 씨와 이 ○ 씨가 보았다..."],
        ["www.korea.kr에서 본다.", "Node.js 3.0도 있다."],
        ["Dr. Kim joined the U.S. team in 2019.", "It won, e.g. twice.", "Then it lost."],
        ["他来了。", "你好吗?", "很好。"],
    ],
)
def test_splitting(sentences):
    assert split(" ".join(sentences)) == sentences


def test_lines_bullets_and_missing_spaces():
    text = "□ 개요\n ○ 청년을 지원함 ▷ 월 20만 원\n- 위원: 가람,\n나래\n---\n끝났다.다음은 내년이다."
    assert split(text) == ["개요", "청년을 지원함", "월 20만 원", "위원: 가람,\n나래", "끝났다.", "다음은 내년이다."]


def test_a_missing_space_after_a_sentence():
    sentences = [
        "정부가 발표했다.",
        "이 대책은 좋다.",
        "SK는 반겼다.",
        "2025년에 연다.",
        "“좋다.”고 했다.",
        "[1] 또 있다.",
    ]
    assert split("".join(sentences)) == sentences


@given(st.text("가다요.?!“”\"'() \n1A□○", max_size=60))
def test_no_letter_is_lost_or_given_twice(text):
    assert [c for c in "".join(split(text)) if c.isalpha()] == [c for c in text if c.isalpha()]


def test_key_sentences_hold_the_keyphrases_and_index_the_callers_text(general):
    text = "  😀 날씨가 좋다. 그렇다고 한다.\r\n" + ARTICLE
    sentences = general.summarize(text)
    assert [text[slice(*each.span)] for each in sentences] == [each.text for each in sentences]
    assert [each.span for each in sentences] == sorted(each.span for each in sentences)
    assert (len(sentences), max(each.score for each in sentences)) == (3, 1)
    assert "폐배터리" in sentences[0].text


def test_trigram_blocking(tiny):
    text = "정부가 반도체 수출을 늘린다. 정부가 반도체 수출을 돕는다. 비가 온다. 비가 온다."
    assert len(tiny.summarize(text, sentences=4)) == 2
    assert len(tiny.summarize(text, sentences=4, block_trigrams=False)) == 4


def test_texts_with_little_in_them(tiny):
    assert tiny.summarize("", title="반도체") == tiny.summarize(" ... ") == []
    assert [each.text for each in tiny.summarize("아주 좋다. 싫다.", sentences=1)] == ["아주 좋다."]
    with pytest.raises(KoSamrankError, match="sentences cannot be 0"):
        tiny.summarize_many([], sentences=0)


def test_rouge_counts_morphemes():
    rouge = Rouge()
    assert rouge.tokens("정부는 수출을 논의했다.") == ["정부", "는", "수출", "을", "논의", "했", "다"]
    assert rouge.f1("정부는 수출을", ["정부가 수출을"]) == pytest.approx({"1": 3 / 4, "2": 1 / 3, "L": 3 / 4})
    assert rouge.f1("Dogs barked", ["a dog barks"])["2"] == pytest.approx(2 / 3)


def test_evaluate_reports_rouge_for_summaries(tiny, tiny_model, cli, tmp_path):
    result = evaluate(
        tiny, iter([Document("수출이 늘었다.", summary="수출이 늘었다"), Document("비", keyphrases=["비"])])
    )
    assert (result.documents, result.summaries.documents, result.summaries.rouge["2"]) == (1, 1, 1)
    path = save([{"본문": "수출이 늘었다.", "요약": "수출이 늘었다"}], tmp_path / "in.csv")
    status, output, note = cli("evaluate", path, "--model", tiny_model)
    assert "No document has labels" in note
    assert (status, "ROUGE-2  100.0" in output, "precision" in output) == (0, True, False)


def test_the_command(tiny, tiny_model, cli):
    arguments = ["summarize", "--text", ARTICLE, "--model", tiny_model, "--sentences", 2, "--precision", "float32"]
    expected = tiny.summarize(ARTICLE, sentences=2)
    assert json.loads(cli(*arguments, "--json")[1]) == [each.to_dict() for each in expected]
    assert cli(*arguments)[1].splitlines() == [each.text for each in expected]


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_tag_adds_sentences_in_the_same_pass(suffix, tiny, tiny_model, cli, tmp_path, monkeypatch):
    expected = [each.text for each in tiny.summarize(ARTICLE, sentences=2)]
    read, passes = AttentionReader.read, []
    monkeypatch.setattr(AttentionReader, "read", lambda *arguments: passes.append(1) or read(*arguments))
    source = save([{"text": text} for text in (ARTICLE, "", "=1+1 이다 \ud83d 수출")], tmp_path / "in.jsonl")
    arguments = ["tag", source, "-o", tmp_path / f"out{suffix}", "--model", tiny_model, "--precision", "float32"]
    assert cli(*arguments, "--sentences", 2)[0] == 0
    first, empty, _ = (row["sentences"] for row in load(tmp_path / f"out{suffix}"))
    assert (first.split("\n") if isinstance(first, str) else [each["text"] for each in first]) == expected
    assert (len(passes), bool(empty)) == (1, False)
    assert "other settings (sentences" in cli(*arguments, "--resume")[2]


def test_tag_keeps_a_field_named_sentences_and_fits_a_cell(tiny_model, cli, tmp_path):
    source = save([{"text": "좋아 " * 20_000, "sentences": 7}], tmp_path / "in.jsonl")
    arguments = ["tag", source, "-o", tmp_path / "out.xlsx", "--model", tiny_model, "--sentences", 1]
    arguments += ["--keep-fields", "sentences", "--analyzer", "mecab"]
    assert "--sentences-field" in cli(*arguments)[2]
    assert cli(*arguments, "--sentences-field", "lead")[0] == 0
    [row] = load(tmp_path / "out.xlsx")
    assert (row["sentences"], row["lead"][:5], row["lead"][-1]) == (7, "좋아 좋아", "…")
