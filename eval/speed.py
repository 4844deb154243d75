"""Documents a second, F1@5 and peak memory of the plain recipe, KeyBERT and each built-in profile, in one run.

The two test files are dealt into rounds. In each round the contenders take turns on the same documents, each in a
process of its own, so that a slow minute slows them alike and no one's memory is counted twice.
"""

import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from common import argument_parser, hardware, load, points, print_header, print_row
from stages import print_stages

from ko_samrank import Extractor
from ko_samrank.profile import BUILT_IN_PROFILES
from ko_samrank.tuning.metrics import Gold

FILES = ("ko_papers_test", "ko_news_test")
PLAIN, KEYBERT = "plain recipe", "KeyBERT with Kiwi"
IN_FLOAT32 = {"general": "general, float32", "fast": "fast, float32"}


def start(name, device, warm_up):
    """Runs in the contender's process, as do `take_turn` and `peak_megabytes`."""
    global contender
    if name == PLAIN:
        from plain_recipe import PlainRecipe

        contender = PlainRecipe()
    elif name == KEYBERT:
        from peers import KeyBert

        contender = KeyBert(with_kiwi=True)
    else:
        profile, _, precision = name.partition(", ")
        contender = Extractor(profile, device=device, precision=precision or "auto")
    take_turn(warm_up)
    return getattr(contender, "precision", "float32")


def take_turn(documents):
    began = time.perf_counter()
    lists = [[phrase.text for phrase in phrases] for phrases in contender.extract_many(documents, top_k=10)]
    return len(documents) / (time.perf_counter() - began), lists


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def median_ratio(rates, others):
    return f"{statistics.median(np.divide(rates, others)):.1f}"


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--documents", type=int, help="from each file; all by default")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--device", default="cpu", help="for our profiles; the others run on the processor")
    arguments = parser.parse_args()
    sourced = [(file, each) for file in FILES for each in load(arguments.data, file)[: arguments.documents]]
    rounds = [sourced[index :: arguments.rounds] for index in range(arguments.rounds)]
    files, documents = zip(*(pair for dealt in rounds for pair in dealt), strict=True)
    warm_up = load(arguments.data, "ko_news_dev")[:3]

    names = [PLAIN, KEYBERT, *BUILT_IN_PROFILES, *IN_FLOAT32.values()]
    processes = {name: ProcessPoolExecutor(1, get_context("spawn")) for name in names}
    precisions = {name: processes[name].submit(start, name, arguments.device, warm_up).result() for name in names}
    rates, lists = {name: [] for name in names}, {name: [] for name in names}
    for dealt in rounds:
        for name in names:
            rate, found = processes[name].submit(take_turn, [document for _, document in dealt]).result()
            rates[name].append(rate)
            lists[name] += found

    print(f"{hardware()}; {len(documents)} documents in {arguments.rounds} rounds")
    print_header("", "precision", "documents a second", "× plain", "× KeyBERT", "F1@5 papers", "news", "peak MB")
    for name in names:
        f1 = np.array([Gold.of(each).f1(found, 5) for each, found in zip(documents, lists[name], strict=True)])
        print_row(
            name.partition(", ")[0],
            precisions[name],
            f"{statistics.median(rates[name]):.1f} ({min(rates[name]):.1f} to {max(rates[name]):.1f})",
            *(median_ratio(rates[name], rates[other]) for other in (PLAIN, KEYBERT)),
            *(points(f1[np.array(files) == file]) for file in FILES),
            processes[name].submit(peak_megabytes).result(),
        )
        processes[name].shutdown()
    print()
    for name, exact in IN_FLOAT32.items():
        shared = sum(len({*ours} & {*theirs}) for ours, theirs in zip(lists[name], lists[exact], strict=True))
        print(f"{name} in {precisions[name]} has {shared / sum(map(len, lists[exact])):.1%} of float32's top ten.")
    print_stages(list(IN_FLOAT32), [document for _, document in rounds[0]])


if __name__ == "__main__":
    main()
