"""F1@5 on the test files. Whatever is fitted or chosen here comes from the dev files."""

from dataclasses import replace

import numpy as np
from common import GPT2, MBERT, points, print_header, print_row, print_tables, with_interval
from stored import parser_with_cache, samples_of

from ko_samrank import Profile
from ko_samrank.profile import BUILT_IN_PROFILES
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.scoring.portable import portable_ranker
from ko_samrank.scoring.selection import ENSEMBLE_DIVERSITY, RANKER_DIVERSITY
from ko_samrank.tuning.ranker_learner import FINAL_NEGATIVES, RankerLearner
from ko_samrank.tuning.settings import Setting

DOMAINS = ("papers", "news")
TEST_COLUMNS = ("ko_papers_test", "ko_news_test (model-labelled)")


def f1_of(samples, scorer, diversity):
    return np.array([sample.f1(sample.scores(scorer), diversity) for sample in samples])


def both_orders(samples, scorer, diversity):
    return f"{with_interval(f1_of(samples, scorer, diversity))}; {points(f1_of(samples, scorer, 0))}"


def profiles(arguments):
    print_header("default order (95% interval); diversity 0", *TEST_COLUMNS)
    tests = [samples_of(arguments, f"ko_{domain}_test") for domain in DOMAINS]
    for name in BUILT_IN_PROFILES:
        profile = Profile.load(name)
        print_row(name, *(both_orders(test, profile.scorer, profile.diversity) for test in tests))


def ablation(arguments):
    dev = [sample for domain in DOMAINS for sample in samples_of(arguments, f"ko_{domain}_dev")]
    surface = RankerLearner(dev, None, negatives=FINAL_NEGATIVES).fit(Setting("ranker", 0, 0, penalty=1.0))
    tests = [samples_of(arguments, f"ko_{domain}_test") for domain in DOMAINS]
    without = [f1_of(test, surface, RANKER_DIVERSITY) for test in tests]
    general = [f1_of(test, Profile.load("general").scorer, RANKER_DIVERSITY) for test in tests]
    print_header("general", *TEST_COLUMNS)
    print_row("refitted without attention", *map(points, without))
    print_row("what attention adds", *(with_interval(a - b, "+") for a, b in zip(general, without, strict=True)))


def without_title(document):
    return replace(document, title="")


def untitled(arguments):
    print_header("with no title", *TEST_COLUMNS)
    general = Profile.load("general")
    options = {"reshape": without_title, "depth": general.heads[-1].layer}
    tests = (samples_of(arguments, f"ko_{domain}_test", **options) for domain in DOMAINS)
    print_row("general", *(points(f1_of(test, general.scorer, general.diversity)) for test in tests))


def portable(arguments):
    ranker = portable_ranker(12, 12)
    no_attention = replace(ranker, weights={name: w for name, w in ranker.weights.items() if ":" not in name})
    print_header("model, data", "model-independent; diversity 0", "its readings ignored", "mean of its heads")
    for model, name, depth in [(MBERT, "ko_papers_test", 9), (MBERT, "ko_news_test", 9), (GPT2, "en_inspec_dev", None)]:
        samples = samples_of(arguments, name, model=model, depth=depth)
        every_head = Ensemble(samples[0].samrank.heads)
        print_row(
            f"{model}, {name}",
            both_orders(samples, ranker, RANKER_DIVERSITY),
            points(f1_of(samples, no_attention, RANKER_DIVERSITY)),
            f"{both_orders(samples, every_head, ENSEMBLE_DIVERSITY)} [{len(every_head.heads)} heads]",
        )


def main():
    print_tables(parser_with_cache(__doc__), profiles, ablation, untitled, portable)


if __name__ == "__main__":
    main()
