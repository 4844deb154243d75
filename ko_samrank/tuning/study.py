"""The steps of a head search, once its options are checked and its model is loaded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ko_samrank.arrays import Floats
from ko_samrank.assembly import Assembly
from ko_samrank.attention.reader import AttentionReader
from ko_samrank.documents import Document, in_groups
from ko_samrank.errors import KoSamrankError, OptionError
from ko_samrank.heads import heads_of_layers
from ko_samrank.progress import progress_bar
from ko_samrank.scoring.portable import portable_ranker
from ko_samrank.scoring.ranker import Ranker
from ko_samrank.scoring.selection import ENSEMBLE_DIVERSITY, RANKER_DIVERSITY
from ko_samrank.text.page import Page
from ko_samrank.tuning.cross_validation import ROUNDS, Scorer, cross_validate
from ko_samrank.tuning.ensemble_learner import ensemble_settings
from ko_samrank.tuning.labels import check_enough, label_coverage
from ko_samrank.tuning.metrics import bootstrap_interval
from ko_samrank.tuning.presence import present_labels
from ko_samrank.tuning.ranker_learner import ranker_settings
from ko_samrank.tuning.result import Baseline, Example, SearchResult, Trial
from ko_samrank.tuning.samples import REPORTED_CUTOFF, Sample, quality
from ko_samrank.tuning.settings import Setting, depths_to_try
from ko_samrank.tuning.tfidf import tfidf_scores


def run_study(
    documents: Sequence[Document],
    left_out: int,
    assembly: Assembly,
    baseline_name: str,
    *,
    scorer: str,
    max_layer: int | None,
    progress: bool,
) -> SearchResult:
    model, base = assembly.model, assembly.profile
    if max_layer is not None and max_layer > model.layer_count:
        raise OptionError(f"max_layer cannot be {max_layer}: the model has {model.layer_count} layers.")
    max_layer = max_layer or model.layer_count
    settings = settings_to_try(scorer, depths_to_try(model.layer_count, max_layer), model.heads_per_layer)
    prior = (
        base.scorer if isinstance(base.scorer, Ranker) else portable_ranker(model.layer_count, model.heads_per_layer)
    )

    # The profile that the result is compared with may read deeper than the result may.
    samples = read_samples(documents, assembly, max(max_layer, base.heads[-1].layer), progress=progress)
    check_enough(len(samples))
    coverage = label_coverage([sample.document for sample in samples], [sample.found for sample in samples])
    if not any(sample.is_label.any() for sample in samples):
        raise KoSamrankError(
            f"No label is a candidate phrase ({'; '.join(coverage.suggested_user_words[:5])}): "
            "label noun phrases, or pass the labels as user words."
        )
    with progress_bar("Fitting", ROUNDS, show=progress) as advance:
        outcome = cross_validate(samples, settings, prior, advance)

    examples = [_example(sample, fit) for sample, fit in zip(samples, outcome.held_out, strict=True)]
    f1 = np.array([example.f1 for example in examples])
    base_f1 = [sample.f1(sample.scores(base.scorer), base.diversity) for sample in samples]
    tfidf = zip(samples, tfidf_scores([sample.found for sample in samples]), strict=True)
    head_f1 = outcome.head_f1.mean(axis=0)
    best_exponent = quality(head_f1).max(axis=1).argmax()
    heads = zip(samples[0].samrank.heads, head_f1[best_exponent, REPORTED_CUTOFF - 1].tolist(), strict=True)
    fitted_on = {"documents": len(samples), "labels": coverage.labels, "held_out_f1_at_5": round(float(f1.mean()), 4)}
    return SearchResult(
        profile=replace(base, scorer=outcome.scorer, diversity=default_diversity(outcome.scorer), fitted_on=fitted_on),
        chosen=outcome.chosen,
        documents=len(samples),
        left_out=left_out + len(documents) - len(samples),
        f1=float(f1.mean()),
        f1_interval=bootstrap_interval(f1),
        built_in=_baseline(baseline_name, base_f1, f1),
        tfidf=_baseline("TF-IDF", [sample.f1(scores, diversity=0) for sample, scores in tfidf], f1),
        coverage=coverage,
        head_f1={head: value for head, value in heads if head.layer <= max_layer},
        trials=list(map(Trial, settings, outcome.setting_f1[:, REPORTED_CUTOFF - 1].mean(axis=0).tolist())),
        examples=examples,
    )


def settings_to_try(scorer: str, depths: Sequence[int], heads_per_layer: int) -> list[Setting]:
    everything = ensemble_settings(depths, heads_per_layer) + ranker_settings(depths, heads_per_layer)
    settings = [setting for setting in everything if scorer in ("auto", setting.scorer)]
    if not settings:
        raise OptionError("An ensemble needs two heads, and these layers have one: raise max_layer.")
    return settings


def read_samples(documents: Sequence[Document], assembly: Assembly, depth: int, *, progress: bool) -> list[Sample]:
    """One pass through the model. A document with no candidates gives no sample."""
    finder = assembly.finder()
    heads = heads_of_layers(range(1, depth + 1), assembly.model.heads_per_layer)
    reader = AttentionReader(assembly.model, heads, window=assembly.profile.window)
    samples = []
    with progress_bar("Reading", len(documents), show=progress) as advance:
        for group in in_groups(iter(documents)):
            candidates = [finder.find(Page.of(document)) for document in group]
            for document, found, readings in zip(group, candidates, reader.read(candidates), strict=True):
                if len(found):
                    samples.append(Sample.of(document, found, readings))
            advance(len(group))
    return samples


def default_diversity(scorer: Scorer) -> float:
    return RANKER_DIVERSITY if isinstance(scorer, Ranker) else ENSEMBLE_DIVERSITY


def _baseline(name: str, its_f1: Sequence[float], our_f1: Floats) -> Baseline:
    gains = our_f1 - np.array(its_f1)
    return Baseline(name, float(np.mean(its_f1)), float(gains.mean()), bootstrap_interval(gains))


def _example(sample: Sample, scorer: Scorer) -> Example:
    document, gold = sample.document, sample.gold
    phrases = sample.phrases(sample.scores(scorer), default_diversity(scorer))
    shown = phrases[:REPORTED_CUTOFF]
    found = set(map(gold.key_of, shown))
    missed = [label for label in document.keyphrases if gold.key_of(label) not in found]
    present = present_labels(document)
    return Example(
        title=document.title,
        text=document.text,
        phrases=[(phrase, gold.key_of(phrase) in gold.keys) for phrase in shown],
        missed_labels=[label for label in missed if label in present],
        absent_labels=[label for label in missed if label not in present],
        f1=gold.f1(phrases, REPORTED_CUTOFF),
    )
