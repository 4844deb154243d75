"""Readings of a data set, kept on disk so that several scripts need one pass through the model."""

import pickle
from hashlib import sha256
from pathlib import Path

from common import XLMR, argument_parser, load

from ko_samrank import KiwiAnalyzer, Profile
from ko_samrank.analyzers import resolve_analyzer
from ko_samrank.assembly import Assembly
from ko_samrank.attention.model import AttentionModel
from ko_samrank.heads import Head
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.tuning.cross_validation import cross_validate
from ko_samrank.tuning.samples import Sample
from ko_samrank.tuning.settings import depths_to_try
from ko_samrank.tuning.study import read_samples, settings_to_try


def parser_with_cache(description: str | None):
    parser = argument_parser(description)
    parser.add_argument("--cache", type=Path, help="a folder to keep readings in; empty it when the code changes")
    return parser


def blank_profile(model: AttentionModel) -> Profile:
    """A profile that owes nothing to the built-in ones, which these scripts rebuild."""
    scorer = Ensemble((Head(1, 1),))
    return Profile(
        model=model.name, fingerprint=model.fingerprint, analyzer=KiwiAnalyzer.name, scorer=scorer, diversity=0
    )


def samples_of(
    arguments, name, *, model=XLMR, analyzer="kiwi", depth=None, precision="float32", reshape=None
) -> list[Sample]:
    """Every head down to `depth`. `reshape` is a function that changes each document first."""
    settings = (model, analyzer, depth, precision, reshape and reshape.__name__)
    path = arguments.cache and arguments.cache / f"{name}-{sha256(repr(settings).encode()).hexdigest()[:12]}.pickle"
    if path and path.exists():
        return pickle.loads(path.read_bytes())
    documents = [reshape(document) if reshape else document for document in load(arguments.data, name)]
    loaded = AttentionModel(model, precision=precision)
    assembly = Assembly(blank_profile(loaded), loaded, resolve_analyzer(analyzer))
    samples = read_samples(documents, assembly, depth or loaded.layer_count, progress=True)
    if len(samples) < len(documents):
        print(f"{name}: {len(documents) - len(samples)} documents have no candidates, and are left out.")
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(samples))
    return samples


def searched(samples, kind, prior):
    """The scorer that `search --scorer KIND` would choose from these readings."""
    layers, heads_per_layer = samples[0].features.heads[-1]
    return cross_validate(samples, settings_to_try(kind, depths_to_try(layers, layers), heads_per_layer), prior).scorer
