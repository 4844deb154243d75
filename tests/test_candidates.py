import pytest
from helpers import find, phrases

from ko_samrank.candidates.abbreviations import abbreviation_pairs
from ko_samrank.text.keys import phrase_key

WHOLE = ["자동화", "비정규직", "복잡성", "코로나19", "5G", "GPT-4", "챗GPT", "C++", "3차 핵실험", "삶의 질"]
WHOLE += ["상대적 깊이", "임신·출산 지원", "6월 항쟁", "제21대 국회", "Node.js", "R&D", "5·18 민주화운동", "메모리 맵"]


@pytest.mark.parametrize(
    "frame", ["{}", "정부는 {}에 관한 보고서를 냈다.", "그들은 {}도 다루었다.", "주제는 '{}'이다."]
)
def test_terms_come_out_whole(analyzer, frame):
    assert [term for term in WHOLE if term not in phrases(analyzer, frame.format(term))] == []


def test_sub_phrases_are_candidates_but_fragments_are_not(analyzer):
    found = phrases(analyzer, "비정규직 노동자 보호와 공장 자동화를 논의했다.")
    assert {"비정규직 노동자 보호", "비정규직 노동자", "노동자 보호", "노동자", "공장 자동화"} <= set(found)
    assert not {"정규직", "정규직 노동자", "자동", "논의"} & set(found)


def test_no_particle_or_ending_is_attached(analyzer):
    found = phrases(analyzer, "학생들이 학교에서 C++을 배우고 딥러닝으로 로봇을 제어했다.")
    assert set(found) - {"러닝"} == {"학생", "학교", "C++", "딥러닝", "로봇"}


def test_a_name_elsewhere_in_the_text_frees_a_swallowed_particle(kiwi):
    found = phrases(kiwi, "한빛시가 전기차 단지를 조성한다. 한빛시는 주민을 만났다.")
    assert len(found["한빛시"]) == 2
    assert "한빛시가" not in found


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("더불어민주당은 반대했다.", "더불어민주당", "더불어민주당은"),
        ("폭염 온열질환 환자가 늘었다.", "온열질환", "열질환"),
        ("푸른조선이 선박을 만든다.", "푸른조선", "조선"),
        ("삶의 질이 높다.", "삶의 질", "삶의"),
        ("표현의 자유를 위한 회의 결과", "회의", "표현의"),
        ("한·미 정상회담이 열렸다.", "한·미 정상회담", "미 정상회담"),
        ("장기 이식 대기자(4만 명)가 늘었다.", "장기 이식", "4만 명"),
        ("정부는 52시간제를 도입한다.", "52시간제", "52시간"),
        ("반도체 소식을 김현 기자가 보도합니다.", "반도체", "김현 기자"),
    ],
)
def test_words_that_analyzers_get_wrong(analyzer, text, wanted, unwanted):
    found = phrases(analyzer, text)
    assert wanted in found
    assert unwanted not in found


def test_no_phrase_crosses_a_sentence(analyzer):
    assert set(phrases(analyzer, "핵심은 반도체. 시장 전망, 수출")) == {
        "핵심",
        "반도체",
        "시장",
        "전망",
        "시장 전망",
        "수출",
    }


@pytest.mark.parametrize(
    "noise",
    [
        "https://example.com/뉴스/view?id=3",
        "www.example.co.kr",
        "example.go.kr/notice",
        "hong.gd@example.com",
        "2024년 3월 5일",
        "2024. 8. 13.",
        "2024-03-05",
        "지난해 3분기",
        "300억 원",
        "1조 2,000억원",
        "5만 명",
        "35.5%",
        "100달러",
        "30km",
        "오후 3시 20분",
        "홍길동 기자",
        "(서울=한빛뉴스) 홍길동 기자 =",
        "홍길동 특파원 hong@example.com",
        "&nbsp;",
        "Naver.com",
        "02-123-4567",
        "USD 300",
        "1,000Bq",
        "15일(금)",
        "2025학년도",
        "기자 홍길동",
        "(청장 홍길동)",
    ],
)
def test_addresses_dates_amounts_and_bylines_are_no_phrases(analyzer, noise):
    assert list(phrases(analyzer, f"반도체\n{noise}\n수출")) == ["반도체", "수출"]


def test_a_reporter_in_the_story_keeps_the_name_without_the_title(kiwi):
    found = phrases(kiwi, "법원은 홍길동 기자에게 무죄를 선고했고 외신 기자 회견이 열렸다.")
    assert {"홍길동", "기자 회견"} <= set(found)
    assert "홍길동 기자" not in found


def test_variants_are_one_phrase_in_the_commonest_spelling(analyzer):
    found = phrases(analyzer, "인공 지능, 인공지능, 인공지능, ai, AI, ＡＩ")
    assert found["인공지능"] == [(0, 5), (7, 11), (13, 17)]
    assert found["AI"] == [(19, 21), (23, 25), (27, 29)]
    assert not {"인공 지능", "ai", "ＡＩ"} & set(found)


def test_stopwords_add_to_the_built_in_list_and_may_be_phrases(analyzer):
    text = "이번 반도체 수출 전망과 인공지능 기술"
    assert "반도체 수출 전망" in phrases(analyzer, text)
    assert set(phrases(analyzer, text, stopwords=["수출전망", "인공 지능"])) == {"반도체", "기술"}


@pytest.mark.parametrize("word", ["국민의힘", "사람인", "갤럭시 Z 플립", "배달의민족", "아무튼, 주말", "24시간"])
def test_user_words_stay_whole(analyzer, word):
    text = f"어제 {word}에서 소식이 나왔고 {word}도 답했다."
    found = phrases(analyzer, text, user_words=[word])
    assert set(found) == {word, "소식"}
    assert [text[start:end] for start, end in found[word]] == [word, word]


def test_a_user_word_is_not_found_inside_another_word(analyzer):
    assert list(phrases(analyzer, "AIDS", user_words=["AI"])) == ["AIDS"]


def test_english_gives_short_phrases(analyzer):
    text = "The team trained large language models on public data. Results beat strong neural search baselines easily."
    found = phrases(analyzer, text)
    assert {"large language models", "public data"} <= set(found)
    assert max(len(phrase.split()) for phrase in found) == 3
    assert not any({"The", "on"} & set(phrase.split()) or "." in phrase for phrase in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("중소벤처기업부(이하 중기부)는 밝혔다.", [("중소벤처기업부", "중기부")]),
        ("정부 산업통상자원부(장관 홍길동, 이하 ‘산업부’)는 밝혔다.", [("산업통상자원부", "산업부")]),
        ("생성형 인공지능(AI)이 퍼졌다.", [("인공지능", "AI")]),
        ("AI(인공지능)가 퍼졌다.", [("인공지능", "AI")]),
        ("가정용 사물 인터넷(IoT)이 퍼졌다.", [("사물 인터넷", "IoT")]),
        ("We train a support vector machine (SVM).", [("support vector machine", "SVM")]),
        ("정부는 전기 자동차(EV) 보조금을 늘린다.", [("전기 자동차", "EV")]),
        ("포괄협력 업무협약(MOU)과 기업공개(IPO)", [("업무협약", "MOU"), ("기업공개", "IPO")]),
        ("서울대학교(서울대)가 밝혔다.", [("서울대학교", "서울대")]),
        ("미국 방송사(CNN)와 경쟁사(LG)", []),
        ("개인정보보호위원회(이하 위원회)는 밝혔다.", []),
        ("서울(KST)과 반도체(수출)", []),
    ],
)
def test_abbreviations_that_the_text_defines(kiwi, text, expected):
    found = find(kiwi, text)
    assert [(found.texts[long], found.texts[short]) for long, short in abbreviation_pairs(found)] == expected


def test_phrase_key():
    assert [phrase_key(p) for p in ["ＧＰＴ-4", "C++ / C#", "정부 3.0.", "Node.js"]] == [
        "gpt4",
        "c++c#",
        "정부3.0",
        "nodejs",
    ]
