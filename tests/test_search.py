import random
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from ko_samrank import Document, Extractor, KoSamrankError, evaluate, search_heads
from ko_samrank.tuning.cross_validation import choose
from ko_samrank.tuning.logistic import Rows, fit_logistic
from ko_samrank.tuning.settings import Setting

NOUNS = "사과 버스 학교 바다 구름 의자 시계 우산 김치 축구 은행 병원 공항 지갑 연필 거울 모자 신발 안경 기차 토끼 호수"


def word_lists(count, label_of, seed=0):
    rows = [random.Random(seed + index).sample(NOUNS.split(), 15) for index in range(count)]
    return [Document(", ".join(words), keyphrases=label_of(words)) for words in rows]


@pytest.fixture(scope="module")
def result(labelled, tiny_model):
    hostile = "<script>alert(1)</script>"
    extra = Document(f"{hostile} 국민의힘은 \ud83d 답했다", title=hostile, keyphrases=["국민의힘은", hostile])
    return search_heads([*labelled, extra, labelled[0], Document("라벨 없음")], model=tiny_model, user_words=["사람인"])


def test_the_search_learns_a_domains_habit(tiny_model):
    found = search_heads(word_lists(40, lambda words: words[-3:]), model=tiny_model)
    assert found.chosen.scorer == "ranker"
    assert found.built_in.gain_interval[0] > 0.3
    assert "use it" in found.verdict
    unseen = word_lists(20, lambda words: words[-3:], seed=1000)
    assert evaluate(Extractor(found.profile), unseen).f1[5] == pytest.approx(found.f1, abs=0.08)


def test_random_labels_show_no_gain(tiny_model):
    chance = random.Random(1)
    found = search_heads(word_lists(60, lambda words: chance.sample(words, 3)), model=tiny_model)
    assert found.f1_interval[0] < 2 * 1 / (5 + 3) < found.f1_interval[1]
    assert "as good as" in found.verdict


def test_the_built_in_figure_is_what_evaluate_gives(labelled, tiny_model, tiny):
    found = search_heads(labelled, model=tiny_model, scorer="head", max_layer=1, precision="float32")
    assert found.built_in.f1 == pytest.approx(evaluate(tiny, labelled).f1[5])
    assert found.built_in.gain == pytest.approx(found.f1 - found.built_in.f1)


@pytest.mark.parametrize("scorer", ["head", "ensemble", "ranker"])
def test_scorer_and_depth_can_be_forced(labelled, tiny_model, scorer):
    found = search_heads(labelled, model=tiny_model, scorer=scorer, max_layer=2)
    assert {trial.setting.scorer for trial in found.trials} == {scorer}
    assert (len(found.profile.heads) == 1) == (scorer == "head")
    assert max(layer for layer, _ in [*found.profile.heads, *found.head_f1]) <= 2


def test_a_fit_leans_on_the_starting_weights(labelled, tiny):
    start = tiny.profile.scorer
    marked = replace(tiny.profile, scorer=replace(start, weights={**start.weights, "phrase=없는말": 3.0}))
    assert search_heads(labelled, profile=marked, scorer="ranker").profile.scorer.weights["phrase=없는말"] == 3.0


def test_counts_and_suggestions(result):
    assert (result.documents, result.left_out, len(result.head_f1)) == (21, 2, 16)
    assert result.coverage.in_text == result.coverage.labels - 1
    assert "국민의힘은" in result.coverage.suggested_user_words
    assert "국민의힘은" in str(result)
    assert result.profile.user_words == ("사람인",)


def test_the_report_is_self_contained_and_escaped(result):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(result.to_html().encode().decode())
    names = [tag for tag, _ in tags]
    assert (names.count("svg"), names.count("article"), names.count("script")) == (2, 21, 0)
    assert sum("hsl" in attributes.get("style", "") for _, attributes in tags) == 16
    assert not any({"src", "href"} & set(attributes) for _, attributes in tags)
    assert "<script>alert(1)</script>" in texts


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda documents: documents[:9], "at least 10 .* but has 9"),
        (lambda documents: documents[:1] * 30, "but has 1"),
        (lambda documents: [], "no documents"),
        (lambda documents: [replace(d, keyphrases=()) for d in documents], "No document has labels"),
        (lambda documents: [replace(d, keyphrases=["경제면"]) for d in documents], "None of the labels occurs"),
        (lambda documents: [replace(d, keyphrases=[d.text[-8:]]) for d in documents], "No label is a candidate"),
    ],
)
def test_unusable_labels(labelled, tiny_model, change, message):
    with pytest.raises(KoSamrankError, match=message):
        search_heads(change(labelled), model=tiny_model)


def test_a_cheaper_setting_wins_only_within_noise():
    settings = [Setting("ranker", 12, 144), Setting("ranker", 6, 72), Setting("ranker", 6, 24), Setting("head", 3, 1)]
    noise = np.tile([0.1, -0.1], 50)
    best = np.full(100, 0.5)
    assert choose(settings, np.stack([best, best - 0.002 + noise, best - 0.003 + noise, best - 0.05 + noise], 1)) == 2
    assert choose(settings, np.stack([best, best - 0.002, best - 0.003, best - 0.05], 1)) == 0


def test_the_fit_agrees_with_scikit_learn():
    generator = np.random.default_rng(0)
    dense, flags = generator.normal(1, 1, (500, 3)).astype(np.float32), generator.random((500, 2)) < 0.2
    targets = generator.random(500) < 1 / (1 + np.exp(2 - dense[:, 0] - flags[:, 1]))
    importance = generator.uniform(1, 3, 500)
    rows = Rows(dense, sparse.csr_array(flags.astype(float)), targets.astype(float), importance)
    expected = LogisticRegression(C=0.5, tol=1e-8).fit(np.hstack([dense, flags]), targets, importance)
    weights = fit_logistic(rows, np.zeros(6), np.array([2, 2, 2, 2, 2, 0.0]))
    assert weights == pytest.approx([*expected.coef_[0], *expected.intercept_], abs=0.02)
