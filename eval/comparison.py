"""The Korean comparison: other packages and our three scorers; then our analyzers by models."""

from common import MBERT, MINILM, XLMR, load, points, print_header, print_row, print_tables, with_interval
from peers import KeyBert, KrWordRank, Yake
from stored import parser_with_cache, samples_of, searched

from ko_samrank import KoSamrankError, Profile
from ko_samrank.analyzers import BUILT_IN
from ko_samrank.attention.model import AttentionModel
from ko_samrank.scoring.portable import portable_ranker
from ko_samrank.scoring.selection import RANKER_DIVERSITY
from ko_samrank.tuning.metrics import Gold
from ko_samrank.tuning.study import default_diversity
from ko_samrank.tuning.tfidf import tfidf_scores

DOMAINS = ("papers", "news", "blogs")
COLUMNS = ("papers", "news (model-labelled)", "blogs")
MODELS = (XLMR, MBERT, MINILM, "klue/bert-base", "skt/kogpt2-base-v2")


def print_method(name, tests, lists_by_test):
    cells = []
    for documents, lists in zip(tests, lists_by_test, strict=True):
        pairs = [(Gold.of(document), phrases) for document, phrases in zip(documents, lists, strict=True)]
        cells += [with_interval([gold.f1(phrases, k) for gold, phrases in pairs]) for k in (5, 10)]
    print_row(name, *cells)


def print_method_header():
    print_header("", *(heading for column in COLUMNS for heading in (f"{column}, F1@5", "F1@10")))


def peers(arguments):
    tests = [load(arguments.data, f"ko_{domain}_test") for domain in DOMAINS]
    print_method_header()
    for name, make in {
        "YAKE": Yake,
        "KR-WordRank": KrWordRank,
        "KeyBERT with Kiwi": lambda: KeyBert(with_kiwi=True),
        "KeyBERT, stock": lambda: KeyBert(with_kiwi=False),
    }.items():
        peer = make()
        # Twice the cutoff, because spellings of one phrase count once.
        found = (peer.extract_many(test, top_k=20) for test in tests)
        print_method(name, tests, [[[each.text for each in phrases] for phrases in lists] for lists in found])


def ours(arguments):
    samples = [samples_of(arguments, f"ko_{domain}_test") for domain in DOMAINS]
    tests = [[sample.document for sample in test] for test in samples]
    print_method_header()
    tfidf = (zip(test, tfidf_scores([sample.found for sample in test]), strict=True) for test in samples)
    print_method("TF-IDF", tests, [[sample.phrases(scores, 0) for sample, scores in pairs] for pairs in tfidf])

    def print_scorers(name, scorers):
        lists = [
            [sample.phrases(sample.scores(scorer), default_diversity(scorer)) for sample in test]
            for test, scorer in zip(samples, scorers, strict=True)
        ]
        print_method(name, tests, lists)

    general = Profile.load("general").scorer
    for kind in ("head", "ensemble", "ranker"):
        # general has seen the papers' and the news' dev files, so a search on those starts from nothing.
        priors = [None, None, general]
        devs = (samples_of(arguments, f"ko_{domain}_dev") for domain in DOMAINS)
        scorers = [searched(dev, kind, prior) for dev, prior in zip(devs, priors, strict=True)]
        print_scorers(kind, scorers)
    print_scorers("general", [general] * len(DOMAINS))


def analyzers_by_models(arguments):
    """What `Extractor(model=..., analyzer=...)` gives with no search."""
    print_header("F1@5: papers; news (model-labelled)", *BUILT_IN)
    for model in MODELS:
        try:
            loaded = AttentionModel(model)
        except KoSamrankError:
            print_row(model, *["not measured"] * len(BUILT_IN))
            continue
        portable = portable_ranker(loaded.layer_count, loaded.heads_per_layer)
        ranker = Profile.load("general").scorer if model == XLMR else portable
        cells = []
        for analyzer in BUILT_IN:
            options = {"model": model, "analyzer": analyzer, "depth": ranker.heads[-1].layer}
            tests = (samples_of(arguments, f"ko_{domain}_test", **options) for domain in DOMAINS[:2])
            f1 = ([sample.f1(sample.scores(ranker), RANKER_DIVERSITY) for sample in test] for test in tests)
            cells.append("; ".join(map(points, f1)))
        print_row(model, *cells)


def main():
    print_tables(parser_with_cache(__doc__), peers, ours, analyzers_by_models)


if __name__ == "__main__":
    main()
