"""ROUGE on ko_press_test: the first three sentences, label-free, BERTSUM's three heads, and the greedy oracle."""

from pathlib import Path

import numpy as np
from common import MINILM, argument_parser, load, print_header, print_row, trained, with_interval

from ko_samrank import Extractor
from ko_samrank.scoring.sentences import choose_sentences, key_sentences
from ko_samrank.supervised import BertSum
from ko_samrank.supervised.bertsum.oracle import greedy_sentences
from ko_samrank.text.page import Page
from ko_samrank.text.sentences import sentence_spans
from ko_samrank.tuning.rouge import MEASURES, Rouge

HEADS = ("linear", "lstm", "transformer")
# Small enough for a quarter of an hour a head on one core.
TRAINING = f"--model {MINILM} --layers 2 --window 256 --epochs 1 --learning-rate 1e-4"


def both_ways(document, score, count=3):
    """Without trigram blocking, and with it."""
    page = Page.of(document)
    spans = sentence_spans(page.body.text)
    scores = score(page, spans)
    # The oracle may stop short of three.
    count = count or int(scores.sum())
    return [choose_sentences(document, page, spans, scores, count, block_trigrams=block) for block in (False, True)]


def lead(documents):
    return [both_ways(document, lambda page, spans: 1 / np.arange(1, len(spans) + 1)) for document in documents]


def label_free(documents):
    return [
        [key_sentences(document, found, scores, 3, block_trigrams=block) for block in (False, True)]
        for document, found, _, scores in Extractor()._score(iter(documents))
    ]


def oracle(documents, rouge):
    def labels(document):
        def score(page, spans):
            tokens = [rouge.tokens(page.body.text[start:end]) for start, end in spans]
            return np.isin(range(len(spans)), greedy_sentences(rouge.tokens(document.summary), tokens)).astype(float)

        return score

    return [both_ways(document, labels(document), count=None) for document in documents]


def bertsum(documents, arguments, head):
    training, validation = (arguments.data / "summaries" / f"ko_press_{part}.jsonl" for part in ("train", "dev"))
    flags = [training, "--validation", validation, "--head", head, *arguments.training.split()]
    summarizer = BertSum.load(trained("bertsum", arguments.models / head, flags))
    return [both_ways(document, summarizer._scores) for document in documents]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--models", type=Path, required=True, help="a folder for checkpoints; finished ones are reused")
    parser.add_argument("--training", default=TRAINING, help="flags for ko-samrank train bertsum")
    arguments = parser.parse_args()
    documents, rouge = load(arguments.data, "ko_press_test"), Rouge()
    methods = {"first three": lead(documents), "label-free": label_free(documents)}
    methods |= {f"BERTSUM, {head}": bertsum(documents, arguments, head) for head in HEADS}
    methods["greedy oracle"] = oracle(documents, rouge)

    print_header("", "blocking", *(f"ROUGE-{name}" for name in MEASURES), "ROUGE-2 over the first three, paired")
    baseline = None
    for name, lists in methods.items():
        for blocking, found in zip(("no", "yes"), zip(*lists, strict=True), strict=True):
            pairs = zip(documents, found, strict=True)
            f1 = [rouge.f1(document.summary, [each.text for each in sentences]) for document, sentences in pairs]
            columns = {measure: np.array([each[measure] for each in f1]) for measure in MEASURES}
            baseline = columns["2"] if baseline is None else baseline
            print_row(
                name, blocking, *map(with_interval, columns.values()), with_interval(columns["2"] - baseline, "+")
            )


if __name__ == "__main__":
    main()
