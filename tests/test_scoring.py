import numpy as np
import pytest
from helpers import find

from ko_samrank import Extractor
from ko_samrank.attention.model import AttentionModel
from ko_samrank.attention.reduction import samrank_scores
from ko_samrank.heads import Head
from ko_samrank.scoring.portable import portable_ranker
from ko_samrank.scoring.selection import select
from ko_samrank.scoring.surface import surface_features, surface_names

TEXT = "반도체 수출, 반도체, 반도체, 수출 전망"
# The tiny model has one token a letter, after [CLS].
TOKENS = {"반도체": [(1, 4), (7, 10), (11, 14)], "반도체 수출": [(1, 6)], "수출": [(4, 6), (15, 17)]}
TOKENS |= {"수출 전망": [(15, 19)], "전망": [(17, 19)]}


@pytest.fixture(scope="module")
def token_scores(tiny_model):
    model, seen = AttentionModel(tiny_model, precision="float32"), []
    ids = np.array([0, *model.tokenizer.encode(TEXT).ids, 2])
    model.prepare([Head(2, 1), Head(2, 3)])
    model.visit_maps([ids], lambda _row, _layer, maps: seen.append(maps))
    g, p = (scores.numpy().mean(axis=0) for scores in samrank_scores(seen[0], sink=-1))
    return {"global": g, "proportional": p, "both": g + p}


def assert_scores(tiny_model, expected, **options):
    extractor = Extractor(model=tiny_model, heads=[(2, 3), (2, 1)], precision="float32", **options)
    got = {phrase.text: phrase.score for phrase in extractor.extract(TEXT)}
    assert got == pytest.approx({text: score / max(expected.values()) for text, score in expected.items()}, abs=1e-5)


@pytest.mark.parametrize(("token_score", "exponent"), [("both", 0.5), ("global", 0), ("proportional", 1)])
def test_korean_aggregation(tiny_model, token_scores, token_score, exponent):
    s = token_scores[token_score]
    expected = {
        text: sum(s[start:end].sum() for start, end in spans) / (spans[0][1] - spans[0][0]) ** exponent
        for text, spans in TOKENS.items()
    }
    assert_scores(tiny_model, expected, token_score=token_score, length_exponent=exponent)


def test_paper_aggregation_counts_a_word_only_where_it_stands_alone(tiny_model, token_scores):
    s = token_scores["both"]
    expected = {"반도체": (s[7:10].sum() + s[11:14].sum()) / 2, "수출": 0, "전망": 0}
    expected |= {"반도체 수출": s[1:6].sum(), "수출 전망": s[15:19].sum()}
    assert_scores(tiny_model, expected, aggregation="paper")


def test_surface_features(kiwi):
    found = find(kiwi, "'반도체'와 반도체 수출은 반도체 수출을 낳는다")
    features = dict(zip(surface_names(), surface_features(found)[found.texts.index("반도체")], strict=True))
    expected = {"log_count": np.log(3), "quoted": 1, "ends_run": 1 / 3, "bound_on_right": 1 / 3, "spread": 14 / 26}
    assert {name: features[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("layers", "deepest"), [(1, 1), (2, 2), (6, 4), (12, 9), (24, 18)])
def test_the_model_independent_ranker_fits_any_shape(layers, deepest):
    ranker = portable_ranker(layers, 3)
    total = sum(weight for name, weight in ranker.weights.items() if name.endswith(":inside"))
    assert ranker.heads[-1] == (deepest, 3)
    assert total == pytest.approx(sum(w for n, w in portable_ranker(4, 1).weights.items() if n.endswith(":inside")))


RESERVOIR = "경북 영천의 괴연저수지가 무너졌다. "
RESERVOIR += "영천시 관계자는 저수지의 둑이 폭우에 약해졌다고 했다. 영천시는 주민 대피를 마쳤다."
RAW = {"괴연저수지": 0.6, "저수지": 0.5, "영천시": 0.45, "영천": 0.4, "경북 영천": 0.3, "폭우": 0.28, "주민 대피": 0.25}


def ranked(analyzer, text, scores, **options):
    found = find(analyzer, text)
    return select(found, np.array([scores.get(phrase, 0.001) for phrase in found.texts]), **options)


def test_diversity_reorders_and_keeps_scores(kiwi):
    raw = ranked(kiwi, RESERVOIR, RAW, top_k=None, diversity=0)
    varied = ranked(kiwi, RESERVOIR, RAW, top_k=None, diversity=0.5)
    assert [phrase.text for phrase in raw[:7]] == list(RAW)
    assert [phrase.text for phrase in varied[:5]] == ["괴연저수지", "영천시", "경북 영천", "폭우", "주민 대피"]
    assert set(varied) == set(raw)


def test_at_full_diversity_no_phrase_contains_another(kiwi):
    texts = [phrase.text.replace(" ", "") for phrase in ranked(kiwi, RESERVOIR, RAW, top_k=None, diversity=1)]
    assert texts[:2] == ["괴연저수지", "영천시"]
    assert not [(a, b) for a in texts for b in texts if a != b and a in b]


def test_min_score(kiwi):
    kept = ranked(kiwi, RESERVOIR, RAW, top_k=None, min_score=0.45, diversity=0.5)
    assert {phrase.text for phrase in kept} == {"괴연저수지", "저수지", "영천시"}


def test_ties_go_to_the_longer_phrase_then_the_earlier(kiwi):
    assert [p.text for p in ranked(kiwi, "수출, 반도체, 전망", {}, top_k=None, diversity=0)] == [
        "반도체",
        "수출",
        "전망",
    ]


@pytest.mark.parametrize(("more", "shown", "score"), [("AI, AI", "AI", 0.2), ("인공지능, 인공지능", "인공지능", 0.7)])
def test_an_abbreviation_joins_its_long_form(kiwi, more, shown, score):
    [phrase] = ranked(kiwi, f"인공지능(AI), {more}", {"인공지능": 0.7, "AI": 0.2}, top_k=None, diversity=0.5)
    assert (phrase.text, phrase.score, len(phrase.spans), phrase.spans[:2]) == (shown, score, 4, ((0, 4), (5, 7)))
