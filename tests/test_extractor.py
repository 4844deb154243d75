import itertools
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ARTICLE, assert_same_phrases

from ko_samrank import Document, Extractor, KoSamrankError, evaluate


def test_the_default_profile_finds_what_the_article_is_about(general):
    phrases = general.extract(ARTICLE)
    assert len(phrases) == 10
    assert {"한빛시", "폐배터리", "전기차"} <= {phrase.text for phrase in phrases[:5]}


@pytest.mark.parametrize("name", ["general", "fast", "news", "papers"])
def test_built_in_profiles_work_with_every_analyzer_and_no_title(name, analyzer, labelled):
    untitled = [Document(document.text, keyphrases=document.keyphrases) for document in labelled[:10]]
    assert evaluate(Extractor(name, analyzer=analyzer), untitled).f1[5] > 0.4


def test_title_and_text_have_their_own_spans(tiny):
    title, text = "  반도체 수출", "😀 올해 반도체 수출이 늘었다."
    phrase = next(p for p in tiny.extract(text, title=title, top_k=None) if p.text == "반도체 수출")
    assert (phrase.spans, phrase.title_spans) == (((5, 11),), ((2, 8),))


def test_alone_and_in_a_batch_are_the_same(general, labelled):
    documents = [Document(ARTICLE * 2), Document(""), *labelled[:8]]
    for document, batched in zip(documents, general.extract_many(documents), strict=True):
        assert_same_phrases(batched, general.extract(document.text, title=document.title))


def test_extract_many_is_lazy(tiny):
    first, second = itertools.islice(tiny.extract_many(itertools.cycle(["반도체", ""])), 2)
    assert ([phrase.text for phrase in first], second) == (["반도체"], [])


def test_results_before_a_faulty_document_are_given(tiny):
    results = tiny.extract_many(["반도체", None])
    assert next(results)[0].text == "반도체"
    with pytest.raises(KoSamrankError, match="must be a str, not NoneType"):
        next(results)


def test_pickling_keeps_the_options(tiny_model):
    extractor = Extractor(
        model=tiny_model, heads=[(1, 2)], stopwords=["리튬"], user_words=["다음 달"], analyzer="mecab"
    )
    data = pickle.dumps(extractor)
    assert len(data) < 10_000
    assert pickle.loads(data).extract(ARTICLE, top_k=None) == extractor.extract(ARTICLE, top_k=None)


def test_threads_share_one_extractor(tiny_model, analyzer, labelled):
    extractor = Extractor(model=tiny_model, analyzer=analyzer, precision="float32")
    texts = [document.text for document in labelled] * 2
    with ThreadPoolExecutor(6) as pool:
        for text, phrases in zip(texts, list(pool.map(extractor.extract, texts)), strict=True):
            assert_same_phrases(phrases, extractor.extract(text))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"heads": [(5, 1)]}, "no head L5H1: choose from L1H1 to L4H4"),
        ({"heads": [(0, 1)]}, "count from 1"),
        ({"heads": (1, 1)}, "pairs"),
        ({"heads": []}, "pairs"),
        ({"heads": [(1, 1)], "token_score": "sum"}, "both, global, proportional"),
        ({"aggregation": "paper"}, "give heads= too"),
        ({"analyzer": "okt"}, "kiwi, mecab, komoran"),
        ({"analyzer": object()}, "not an analyzer"),
        ({"precision": "half"}, "auto, float32, bfloat16, int8"),
        ({"device": "gpu"}, "use auto, cpu"),
        ({"device": "cuda:99"}, "cannot be used"),
        ({"stopwords": "기자"}, "list of strings"),
        ({"profile": "sports"}, "general, fast, news, papers"),
        ({"profile": "news"}, "is another model"),
        ({"model": "./absent"}, "not a folder"),
    ],
)
def test_wrong_options_name_the_cause(tiny_model, options, message):
    with pytest.raises(KoSamrankError, match=message) as error:
        Extractor(**{"model": tiny_model} | options)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("options", [{"top_k": 0}, {"top_k": 1.5}, {"min_score": 2}, {"diversity": float("nan")}])
def test_wrong_list_options_are_refused_before_iterating(tiny, options):
    with pytest.raises(KoSamrankError, match=next(iter(options))):
        tiny.extract_many([], **options)


def test_a_bare_string_is_not_many_documents(tiny):
    with pytest.raises(KoSamrankError, match="put it in a list"):
        tiny.extract_many("반도체")


def test_an_oversized_document_is_refused(tiny):
    assert tiny.extract(" " * 2_000_000) == []
    with pytest.raises(KoSamrankError, match="over the limit of 2,000,000"):
        tiny.extract(" " * 2_000_001)


def test_import_and_help_load_nothing_heavy():
    heavy = "{'torch', 'transformers', 'kiwipiepy', 'mecab', 'konlpy', 'scipy', 'sklearn', 'pyarrow', 'ray'}"
    code = f"import sys, ko_samrank.cli as c; c.run(['--help']); print({heavy} & set(sys.modules))"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert output.endswith("set()\n")


def test_a_bert_on_disk_runs_without_importing_transformers(tiny_model):
    code = f"import sys, ko_samrank as k; k.Extractor(model={tiny_model!r}).extract('반도체'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "torch" in modules
    assert "transformers" not in modules
