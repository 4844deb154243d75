"""UniKeyphrase beside the searched ranker, on present and absent labels: Inspec with both ablations, and Korean."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from common import MINILM, load, print_header, print_row, print_tables, trained
from comparison import DOMAINS
from languages import ENGLISH, title_in_text
from stored import parser_with_cache, samples_of, searched

from ko_samrank import evaluate
from ko_samrank.scoring.portable import portable_ranker
from ko_samrank.scoring.selection import RANKER_DIVERSITY, select
from ko_samrank.supervised import UniKeyphrase

# Small enough for a quarter of an hour a run on one core.
ENGLISH_TRAINING = "--model sentence-transformers/all-MiniLM-L6-v2 --epochs 2 --learning-rate 2e-4"
KOREAN_TRAINING = f"--model {MINILM} --layers 4 --window 256 --epochs 3 --learning-rate 2e-4"
VARIANTS = {"full": "", "no-relation-layers": "--relation-layers 0", "no-bag-of-words": "--no-bag-of-words"}
COLUMNS = ("present F1@5", "present F1@M", "absent F1@5", "absent F1@M")


@dataclass
class Replayed:
    """A ranker over stored readings, for `evaluate`. With `min_score` it has a list of its own length, for F1@M."""

    samples: list
    ranker: object

    def extract_many(self, documents, *, top_k, min_score):
        by_id = {sample.document.id: sample for sample in self.samples}
        for document in documents:
            sample = by_id[document.id]
            yield select(
                sample.found, sample.scores(self.ranker), top_k=top_k, min_score=min_score, diversity=RANKER_DIVERSITY
            )

    def evaluate(self, min_score, **options):
        return evaluate(self, [sample.document for sample in self.samples], min_score=min_score, **options)


def best_threshold(dev, ranker):
    return max((0.1, 0.15, 0.2, 0.25, 0.3, 0.4), key=lambda at: Replayed(dev, ranker).evaluate(at).present.f1_at_m)


def cells(at_5, at_m):
    for five, whole in ((at_5.present, at_m.present), (at_5.absent, at_m.absent)):
        if not whole:  # no label is of this kind
            yield from ("", "")
            continue
        low, high = whole.f1_at_m_interval
        yield from (f"{100 * five.f1_at_5:.1f}", f"{100 * whole.f1_at_m:.1f} ({100 * low:.1f} to {100 * high:.1f})")


def print_ranker(name, test, ranker, threshold, **options):
    results = (Replayed(test, ranker).evaluate(min_score, **options) for min_score in (0, threshold))
    print_row(f"{name} (min_score {threshold} for F1@M)", *cells(*results))


def print_model(name, folder, documents, **options):
    result = evaluate(UniKeyphrase.load(folder), documents, top_k=None, **options)
    print_row(name, *cells(result, result))


def train(arguments, name, documents, flags):
    arguments.models.mkdir(parents=True, exist_ok=True)
    source = arguments.models / f"{name}.jsonl"
    source.write_text("".join(json.dumps(asdict(document)) + "\n" for document in documents), encoding="utf-8")
    return trained("unikeyphrase", arguments.models / name, [source, *flags.split()])


def english(arguments):
    training = list(map(title_in_text, load(arguments.data, "en_inspec_train")))
    print_header("en_inspec_test", *COLUMNS)
    for name, flags in VARIANTS.items():
        folder = train(arguments, f"inspec-{name}", training, f"{arguments.english} {flags}")
        print_model(name, folder, load(arguments.data, "en_inspec_test"), stemmed_labels=True)
    dev = samples_of(arguments, "en_inspec_dev", **ENGLISH)
    test = samples_of(arguments, "en_inspec_test", depth=12, **ENGLISH)
    ranker = searched(dev, "ranker", portable_ranker(12, 12))
    print_ranker("searched ranker", test, ranker, best_threshold(dev, ranker), stemmed_labels=True)


def korean(arguments):
    dev = [sample for domain in DOMAINS for sample in samples_of(arguments, f"ko_{domain}_dev")]
    folder = train(arguments, "korean", [sample.document for sample in dev], arguments.korean)
    ranker = searched(dev, "ranker", None)
    threshold = best_threshold(dev, ranker)
    print_header("", *COLUMNS)
    for domain in DOMAINS:
        test = samples_of(arguments, f"ko_{domain}_test")
        print_model(f"{domain}: UniKeyphrase", folder, [sample.document for sample in test])
        print_ranker(f"{domain}: searched ranker", test, ranker, threshold)


def main():
    parser = parser_with_cache(__doc__)
    parser.add_argument("--models", type=Path, required=True, help="a folder for checkpoints; finished ones are reused")
    parser.add_argument("--english", default=ENGLISH_TRAINING, help="flags for ko-samrank train unikeyphrase")
    parser.add_argument("--korean", default=KOREAN_TRAINING, help="the same for Korean")
    print_tables(parser, english, korean)


if __name__ == "__main__":
    main()
