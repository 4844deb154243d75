"""Documents a second against the plain recipe, on the same model and documents, taking turns in one run."""

import statistics
import time

from common import argument_parser, hardware, load, print_header, print_row
from plain_recipe import PlainRecipe

from ko_samrank import Extractor
from ko_samrank.heads import Head


def seconds_for(extractor, documents):
    start = time.perf_counter()
    for _ in extractor.extract_many(documents):
        pass
    return time.perf_counter() - start


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--documents", type=int, default=20, help="from each of the two test files")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--heads", required=True, help="an ensemble to time, such as the one that quality.py chose")
    arguments = parser.parse_args()
    documents = [
        document
        for name in ("ko_papers_test", "ko_news_test")
        for document in load(arguments.data, name)[: arguments.documents]
    ]
    contenders = {
        "plain recipe": PlainRecipe(),
        f"ensemble {arguments.heads}": Extractor(heads=list(map(Head.parse, arguments.heads.split(","))), device="cpu"),
        "general": Extractor(device="cpu"),
    }
    for extractor in contenders.values():
        seconds_for(extractor, documents[:2])
    rates = {name: [] for name in contenders}
    for _ in range(arguments.rounds):
        for name, extractor in contenders.items():
            rates[name].append(len(documents) / seconds_for(extractor, documents))

    print(f"{hardware()}; ours in {contenders['general'].precision}")
    print_header("", "documents a second (range)", "against the plain recipe")
    plain = statistics.median(rates["plain recipe"])
    for name, measured in rates.items():
        median = statistics.median(measured)
        print_row(name, f"{median:.2f} ({min(measured):.2f} to {max(measured):.2f})", f"{median / plain:.2f}")


if __name__ == "__main__":
    main()
