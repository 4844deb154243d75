"""Readings of a data set, kept on disk so that several scripts need one pass through the model."""

import hashlib
import pickle
from dataclasses import replace
from pathlib import Path

from common import XLMR, argument_parser, load

from ko_samrank import KiwiAnalyzer, Profile
from ko_samrank.analyzers import resolve_analyzer
from ko_samrank.assembly import Assembly
from ko_samrank.attention.model import AttentionModel
from ko_samrank.heads import Head
from ko_samrank.scoring.ensemble import Ensemble
from ko_samrank.tuning.samples import Sample
from ko_samrank.tuning.study import read_samples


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


def samples_of(arguments, name, *, model=XLMR, analyzer="kiwi", titles=True, depth=None) -> list[Sample]:
    """Every head down to `depth`, in float32."""
    key = hashlib.sha256(repr((model, analyzer, titles, depth)).encode()).hexdigest()[:12]
    path = arguments.cache and arguments.cache / f"{name}-{key}.pickle"
    if path and path.exists():
        return pickle.loads(path.read_bytes())
    documents = [document if titles else replace(document, title="") for document in load(arguments.data, name)]
    loaded = AttentionModel(model, precision="float32")
    assembly = Assembly(blank_profile(loaded), loaded, resolve_analyzer(analyzer))
    samples = read_samples(documents, assembly, depth or loaded.layer_count, progress=True)
    if len(samples) < len(documents):
        print(f"{name}: {len(documents) - len(samples)} documents have no candidates, and are left out.")
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(samples))
    return samples
