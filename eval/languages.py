"""The head search in English and Chinese: fitted on a dev file alone, and measured on the test files."""

from dataclasses import replace

from common import BERT, XLMR, points, print_header, print_row, print_tables, with_interval
from paper import at_cutoffs, paper_f1
from paper_candidates import BRACKETS
from stored import parser_with_cache, samples_of, searched

from ko_samrank import Profile
from ko_samrank.scoring.portable import portable_ranker
from ko_samrank.scoring.selection import select
from ko_samrank.tuning.study import default_diversity
from ko_samrank.tuning.tfidf import tfidf_scores

ENGLISH_TESTS = ("inspec", "semeval2010", "semeval2017")
KINDS = ("head", "ensemble", "ranker")


def title_in_text(document):
    """As the English test files have it. SemEval2010 also gets its brackets back."""
    text = f"{document.title}. {document.text}" if document.title else document.text
    for escape, bracket in BRACKETS.items():
        text = text.replace(escape, bracket)
    return replace(document, title="", text=text)


ENGLISH = {"model": BERT, "analyzer": "spacy:en_core_web_sm", "precision": "auto", "reshape": title_in_text}


def listed(sample, scores, diversity):
    return [phrase.text for phrase in select(sample.found, scores, top_k=30, diversity=diversity)]


def described(scorer):
    return ",".join(map(str, scorer.heads)) if len(scorer.heads) <= 5 else f"{len(scorer.heads)} heads"


def english(arguments):
    dev = samples_of(arguments, "en_inspec_dev", **ENGLISH)
    portable = portable_ranker(12, 12)
    scorers = {kind: searched(dev, kind, portable) for kind in KINDS} | {"model-independent": portable}
    depth = max(head.layer for scorer in scorers.values() for head in scorer.heads)
    cells = {name: [] for name in scorers}
    for test in ENGLISH_TESTS:
        samples = samples_of(arguments, f"en_{test}_test", depth=depth, **ENGLISH)
        for name, scorer in scorers.items():
            diversity = default_diversity(scorer)
            f1 = [paper_f1(each.document, listed(each, each.scores(scorer), diversity)) for each in samples]
            cells[name].append(at_cutoffs(f1))
    print_header("F1@5 / 10 / 15", *ENGLISH_TESTS)
    for name, scorer in scorers.items():
        print_row(f"{name} ({described(scorer)})", *cells[name])


def chinese(arguments):
    options = {"model": XLMR, "analyzer": "spacy:zh_core_web_sm", "precision": "auto"}
    dev, test = (samples_of(arguments, f"zh_papers_{part}", **options) for part in ("dev", "test"))
    tfidf = zip(test, tfidf_scores([sample.found for sample in test]), strict=True)
    lists = {"TF-IDF": [listed(sample, scores, 0) for sample, scores in tfidf]}
    general = Profile.load("general").scorer
    for name, scorer in {"general": general, **{kind: searched(dev, kind, general) for kind in KINDS}}.items():
        diversity = default_diversity(scorer)
        lists[f"{name} ({described(scorer)})"] = [listed(each, each.scores(scorer), diversity) for each in test]
    print_header("zh_papers_test", "F1@5", "F1@10", "F1@5 over TF-IDF, paired")
    f1 = {
        name: {k: [sample.gold.f1(phrases, k) for sample, phrases in zip(test, found, strict=True)] for k in (5, 10)}
        for name, found in lists.items()
    }
    for name, at in f1.items():
        gains = [ours - theirs for ours, theirs in zip(at[5], f1["TF-IDF"][5], strict=True)]
        print_row(name, with_interval(at[5]), points(at[10]), with_interval(gains, "+"))


def main():
    print_tables(parser_with_cache(__doc__), english, chinese)


if __name__ == "__main__":
    main()
