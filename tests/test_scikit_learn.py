import pickle

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from ko_samrank.integrations import KeyphraseTransformer


def test_it_clones_pickles_and_works_in_a_pipeline(tiny_model):
    pipeline = make_pipeline(
        KeyphraseTransformer(model=tiny_model, stopwords=["소식"]), DictVectorizer(), LogisticRegression()
    )
    pipeline = clone(pipeline).set_params(keyphrasetransformer__top_k=2)
    pipeline.fit(["반도체 소식", "축구 소식", "반도체가 팔렸다", "축구를 했다"], ["경제", "스포츠"] * 2)
    assert list(pipeline[1].get_feature_names_out()) == ["반도체", "축구"]
    assert list(pickle.loads(pickle.dumps(pipeline)).predict(["축구는", "반도체도"])) == ["스포츠", "경제"]


def test_it_gives_the_extractors_phrases_and_scores(tiny_model, tiny, labelled):
    transformer = KeyphraseTransformer(model=tiny_model, precision="float32", top_k=3)
    with pytest.raises(NotFittedError):
        transformer.transform(labelled)
    [scores] = transformer.fit_transform(labelled[:1])
    assert list(scores.items()) == [(p.text, p.score) for p in next(tiny.extract_many(labelled[:1], top_k=3))]
