import json
import pickle
import sys
from dataclasses import replace

import pytest
import spacy
from helpers import phrases

from ko_samrank import Extractor, KoSamrankError
from ko_samrank.analyzers import resolve_analyzer

ENGLISH = (
    "We  study the distributed real-time systems, and AI helps the large sparse matrix factorization method converge."
)


def test_english_candidates_are_noun_phrases(english):
    found = phrases(english, ENGLISH)
    assert found["distributed real-time systems"] == [(14, 43)]
    assert {"AI", "large sparse matrix factorization method", "sparse matrix"} <= set(found)
    assert not {"study", "large", "helps", "AI helps", "time systems"} & set(found)


def test_chinese_candidates_are_words_and_their_runs(chinese):
    found = phrases(chinese, "本文提出一种基于神经网络的图像分割算法,并在医学图像上验证。")
    assert found["神经网络"] == [(8, 12)]
    assert found["图像"] == [(13, 15), (24, 26)]
    assert {"图像分割", "图像分割算法"} <= set(found)
    assert not any("的" in phrase or "," in phrase for phrase in found)


def test_a_profile_brings_its_pipeline_back(english, tiny_model, cli, tmp_path):
    extractor = Extractor(model=tiny_model, analyzer=english)
    extractor.profile.save(tmp_path / "english.json")
    assert extractor.profile.analyzer == "spacy:en_core_web_sm"
    assert pickle.loads(pickle.dumps(extractor)).extract(ENGLISH) == extractor.extract(ENGLISH)
    expected = [phrase.to_dict() for phrase in extractor.extract(ENGLISH)]
    for flags in (["--profile", tmp_path / "english.json"], ["--model", tiny_model, "--analyzer", english.name]):
        assert json.loads(cli("extract", "--text", ENGLISH, "--json", *flags)[1]) == expected


def test_a_pipeline_in_a_folder_is_named_without_its_path(english, tmp_path):
    spacy.load("en_core_web_sm").to_disk(tmp_path)
    copied = resolve_analyzer(f"spacy:{tmp_path}")
    assert (copied.name, copied.analyze(ENGLISH)) == (english.name, english.analyze(ENGLISH))


def test_new_words_are_not_kept(english):
    english.analyze("A first zorbulator.")
    known = len(english._nlp.vocab.strings)
    english.analyze("A second quuxifier.")
    assert len(english._nlp.vocab.strings) == known


def test_a_missing_pipeline_names_the_download_command():
    with pytest.raises(KoSamrankError, match="python -m spacy download de_core_news_lg"):
        resolve_analyzer("spacy:de_core_news_lg")


def test_a_pipeline_without_a_tagger_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(KoSamrankError, match="tags no parts of speech"):
        resolve_analyzer(f"spacy:{tmp_path}")


@pytest.mark.parametrize(("name", "message"), [("spacy:this", "not installed"), ("spacy:/a/folder", "not built in")])
def test_a_profile_loads_nothing_but_an_installed_pipeline(name, message, tiny):
    with pytest.raises(KoSamrankError, match=message):
        Extractor(replace(tiny.profile, analyzer=name))
    assert "this" not in sys.modules
