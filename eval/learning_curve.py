"""What a search on 10, 30 and 100 posts of ko_blogs_dev gains over `general` on ko_blogs_test."""

import numpy as np
from common import points, print_header, print_row, with_interval
from quality import f1_of
from stored import parser_with_cache, samples_of

from ko_samrank import Profile
from ko_samrank.tuning.cross_validation import cross_validate
from ko_samrank.tuning.settings import depths_to_try
from ko_samrank.tuning.study import default_diversity, settings_to_try

DRAWS = {10: 3, 30: 3, 100: 1}


def main():
    arguments = parser_with_cache(__doc__).parse_args()
    dev, test = samples_of(arguments, "ko_blogs_dev"), samples_of(arguments, "ko_blogs_test")
    general = Profile.load("general")
    baseline = f1_of(test, general.scorer, general.diversity)
    settings = settings_to_try("auto", depths_to_try(12, 12), 12)
    print_header("documents", "F1@5", "gain over general (95% interval)", "each draw")
    print_row(0, points(baseline), "", "")
    for size, draws in DRAWS.items():
        results = []
        for seed in range(draws):
            drawn = [dev[index] for index in np.random.default_rng(seed).permutation(len(dev))[:size]]
            scorer = cross_validate(drawn, settings, general.scorer).scorer
            results.append(f1_of(test, scorer, default_diversity(scorer)))
        mean = np.mean(results, axis=0)
        print_row(size, points(mean), with_interval(mean - baseline, "+"), ", ".join(map(points, results)))


if __name__ == "__main__":
    main()
