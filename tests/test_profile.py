import json
from pathlib import Path

import pytest
from helpers import ARTICLE

from ko_samrank import Extractor, KoSamrankError, Profile

# These files stand for what users have saved. Never edit them, nor the scores below.
FIXTURES = Path(__file__).parent / "fixtures"
VERSION_1 = FIXTURES / "profile_v1_ranker.json"


@pytest.mark.parametrize("kind", ["ranker", "ensemble"])
def test_a_version_1_profile_gives_the_scores_it_always_gave(kind):
    stored = json.loads((FIXTURES / "profile_v1_scores.json").read_text(encoding="utf-8"))
    extractor = Extractor(FIXTURES / f"profile_v1_{kind}.json", precision="float32")
    scores = {p.text: p.score for p in extractor.extract(stored["text"], title=stored["title"], top_k=None)}
    assert {text: scores[text] for text in stored[kind]} == pytest.approx(stored[kind], abs=1e-4)


@pytest.mark.parametrize("heads", [None, [(2, 1)]])
def test_a_saved_profile_gives_the_same_extractor(tiny_model, tmp_path, heads):
    extractor = Extractor(model=tiny_model, heads=heads, analyzer="mecab", stopwords=["리튬"], user_words=["한빛시"])
    extractor.profile.save(tmp_path / "saved.json")
    assert Profile.load(tmp_path / "saved.json") == extractor.profile
    assert Extractor(tmp_path / "saved.json").extract(ARTICLE, top_k=None) == extractor.extract(ARTICLE, top_k=None)


def test_word_lists_add_to_the_profiles(tiny_model):
    profile = Extractor(model=tiny_model, stopwords=["리튬"]).profile
    assert [p.text for p in Extractor(profile, stopwords=["니켈"]).extract("리튬, 니켈, 코발트")] == ["코발트"]


def test_naming_the_default_model_keeps_the_general_profile():
    assert Extractor(model="FacebookAI/xlm-roberta-base").profile == Profile.load("general")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content.update(format_version=2), "version 2, newer .* upgrade"),
        (lambda content: content.pop("format_version"), "damaged .*format_version"),
        (lambda content: content.update(window="512"), "damaged .*window"),
        (lambda content: content.update(stopword=[]), "damaged .*stopword"),
        (lambda content: content["scorer"].update(heads=["L0H1"]), "damaged .*L0H1"),
        (lambda content: content["scorer"].update(bias=float("nan")), "damaged .*bias"),
        (lambda content: content["scorer"]["weights"].update({"L9H9:global": 1.0}), "damaged .*L9H9:global"),
        (lambda content: content["scorer"]["weights"].update(mood=1.0), "damaged .*mood"),
    ],
)
def test_a_bad_profile_is_refused_with_the_reason(tmp_path, damage, message):
    content = json.loads(VERSION_1.read_text(encoding="utf-8"))
    damage(content)
    (tmp_path / "bad.json").write_text(json.dumps(content))
    with pytest.raises(KoSamrankError, match=message):
        Profile.load(tmp_path / "bad.json")


@pytest.mark.parametrize("content", [b"", b"[]", VERSION_1.read_bytes()[:200], b"\x80\x04\x95pickle"])
def test_a_file_that_is_no_profile(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(KoSamrankError, match=r"bad\.json"):
        Profile.load(tmp_path / "bad.json")
