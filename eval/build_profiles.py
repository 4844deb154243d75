"""Rebuild the built-in profiles and the model-independent ranker, from the dev files alone."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import MINILM, XLMR
from stored import blank_profile, parser_with_cache, samples_of

import ko_samrank
from ko_samrank.attention.model import AttentionModel
from ko_samrank.heads import Head
from ko_samrank.readings import KINDS
from ko_samrank.scoring.features import reading_name
from ko_samrank.scoring.portable import BANDS, band_heads
from ko_samrank.scoring.selection import RANKER_DIVERSITY
from ko_samrank.tuning.ranker_learner import FINAL_NEGATIVES, RankerLearner
from ko_samrank.tuning.settings import Setting

PAPERS, NEWS = "ko_papers_dev", "ko_news_dev"
# How much each file counts. With so few documents, a little of the other domain helps.
DOMAINS = {
    "general": {PAPERS: 1, NEWS: 1},
    "fast": {PAPERS: 1, NEWS: 1},
    "papers": {PAPERS: 1.3, NEWS: 0.35},
    "news": {PAPERS: 0.35, NEWS: 1.3},
}
CREDITS = {
    PAPERS: "Korean abstracts of AcademicMKP (Gao et al. 2022), with their authors' keywords; CDLA-Permissive-2.0",
    NEWS: "Korean Wikinews (CC BY 2.5) and korea.kr press releases, model-labelled",
}
# In cross-validation the last three layers add about half a point, for a third more time.
DEPTH = 9
# One layer needs only its queries and keys. A second adds nothing in cross-validation, and a third half a point.
FAST_DEPTH = 1
# Pooled readings vary less than a single head's; this factor sets their penalty to about 10.
POOLED_SCALE = 4.5


def build_profile(arguments, name):
    samples = [
        replace(sample, importance=importance)
        for file, importance in DOMAINS[name].items()
        for sample in samples_of(arguments, file)
    ]
    depth = FAST_DEPTH if name == "fast" else DEPTH
    setting = Setting("ranker", depth, 12 * depth, penalty=1.0)
    ranker = RankerLearner(samples, None, negatives=FINAL_NEGATIVES).fit(setting)
    print(f"{name}: {setting}")
    fitted_on = {"documents": len(samples), "data": CREDITS, "importance": DOMAINS[name]}
    profile = blank_profile(AttentionModel(XLMR))
    profile = replace(profile, scorer=ranker, diversity=RANKER_DIVERSITY, fitted_on=fitted_on)
    profile.save(arguments.output / "profiles" / f"{name}.json")


def pooled(sample):
    """The sample with one made-up head for each band: the mean of the band's heads."""
    features = sample.features
    bands = band_heads(*features.heads[-1])
    means = [features.attention[:, [features.heads.index(head) for head in band]].mean(axis=1) for band in bands]
    heads = tuple(Head(layer, 1) for layer in range(1, len(bands) + 1))
    attention = POOLED_SCALE * np.stack(means, axis=1)
    return replace(sample, features=replace(features, heads=heads, attention=attention))


def build_portable(arguments):
    """Fitted on two models at once, so that it keeps what they agree on."""
    by_model = [
        [pooled(sample) for file in (PAPERS, NEWS) for sample in samples_of(arguments, file, model=model)]
        for model in (XLMR, MINILM)
    ]
    # Each document comes once, from one model or the other: twice would double its weight against the penalty.
    samples = [pair[index % 2] for index, pair in enumerate(zip(*by_model, strict=True))]
    learner = RankerLearner(samples, None, negatives=FINAL_NEGATIVES)
    ranker = learner.fit(Setting("ranker", len(BANDS), len(BANDS), penalty=1.0))
    weights = dict(ranker.weights)
    for band, head in zip(BANDS, ranker.heads, strict=True):
        for kind in KINDS:
            weights[f"{band}:{kind}"] = round(POOLED_SCALE * weights.pop(reading_name(head, kind)), 5)
    content = {"fitted_on": {"models": [XLMR, MINILM], "data": CREDITS}, "bias": ranker.bias, "weights": weights}
    text = json.dumps(content, ensure_ascii=False, indent=1) + "\n"
    (arguments.output / "portable.json").write_text(text, encoding="utf-8")
    print("portable: fitted on", XLMR, "and", MINILM)


def main():
    parser = parser_with_cache(__doc__)
    parser.add_argument("--only", choices=[*DOMAINS, "portable"])
    parser.add_argument("--output", type=Path, default=Path(ko_samrank.__file__).parent / "data")
    arguments = parser.parse_args()
    (arguments.output / "profiles").mkdir(parents=True, exist_ok=True)
    for name in DOMAINS:
        if arguments.only in (None, name):
            build_profile(arguments, name)
    if arguments.only in (None, "portable"):
        build_portable(arguments)


if __name__ == "__main__":
    main()
