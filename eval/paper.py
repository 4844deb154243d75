"""The SAMRank paper's table, from the product's attention and scoring code on the paper's candidates."""

import numpy as np
from common import BERT, GPT2, argument_parser, load, points, print_header, print_row
from paper_candidates import PaperFinder

from ko_samrank.attention.model import AttentionModel
from ko_samrank.attention.reader import AttentionReader
from ko_samrank.heads import Head
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.tuning.evaluation import CUTOFFS
from ko_samrank.tuning.metrics import Gold

# The paper chose these on the test sets.
HEADS = {
    "inspec": {BERT: Head(3, 11), GPT2: Head(11, 1)},
    "semeval2010": {BERT: Head(12, 6), GPT2: Head(11, 11)},
    "semeval2017": {BERT: Head(5, 2), GPT2: Head(11, 1)},
}
TOKEN_SCORES = ("both", "global", "proportional")


def paper_f1(document, phrases):
    """F1 at each cutoff. In the paper, precision divides by the number of predictions when there are fewer than k."""
    gold = Gold.of(document, stemmed=True)
    hits = gold.hits(phrases)
    return [2 * sum(hits[:k]) / (len(hits[:k]) + len(gold.keys)) for k in CUTOFFS]


def at_cutoffs(per_document):
    return " / ".join(map(points, np.transpose(per_document)))


def reproduce(documents, model_name, head):
    model = AttentionModel(model_name, precision="float32")
    reader = AttentionReader(model, [head], window=model.max_tokens, samrank_only=True, paper_aggregation=True)
    candidates = list(map(PaperFinder(model.tokenizer).find, documents))
    f1 = {token_score: [] for token_score in TOKEN_SCORES}
    for document, found, readings in zip(documents, candidates, reader.read(candidates), strict=True):
        for token_score in TOKEN_SCORES:
            scores = Ensemble((head,), token_score, "paper").score(found, readings)
            # A word that never stands alone scores nothing, and is dropped.
            ranked = [found.texts[index] for index in np.argsort(-scores, kind="stable") if scores[index] > 0]
            f1[token_score].append(paper_f1(document, ranked))
    return f1.values()


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=HEADS, default=list(HEADS))
    arguments = parser.parse_args()
    print_header("F1@5 / 10 / 15", "model, head", *TOKEN_SCORES)
    for name in arguments.only:
        documents = load(arguments.data, f"en_{name}_test")
        for model, head in HEADS[name].items():
            print_row(name, f"{model}, {head}", *map(at_cutoffs, reproduce(documents, model, head)))


if __name__ == "__main__":
    main()
