import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from files import save
from helpers import LABELLED, save_tiny_model
from jobs import analyzed, archive

from ko_samrank import Extractor, read_documents
from ko_samrank.analyzers import resolve_analyzer
from ko_samrank.cli import run


def skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_data():
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        skip_outside_ci("needs ../shared/data, which is not part of the repository")
    return path


@pytest.fixture(scope="session", params=["kiwi", "mecab", "komoran"])
def analyzer(request):
    return resolve_analyzer(request.param)


def spacy_analyzer(pipeline):
    if not find_spec(pipeline):
        skip_outside_ci(f"needs a spaCy pipeline: run python -m spacy download {pipeline}")
    return resolve_analyzer(f"spacy:{pipeline}")


@pytest.fixture(scope="session")
def english():
    return spacy_analyzer("en_core_web_sm")


@pytest.fixture(scope="session")
def chinese():
    return spacy_analyzer("zh_core_web_sm")


@pytest.fixture(scope="session", autouse=True)
def kiwi():
    """Held for the whole session, so that every extractor shares one engine."""
    return resolve_analyzer("kiwi")


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    return str(save_tiny_model(tmp_path_factory.mktemp("tiny"), "bert"))


@pytest.fixture(scope="session")
def tiny(tiny_model):
    return Extractor(model=tiny_model, precision="float32")


@pytest.fixture(scope="session")
def general():
    return Extractor(precision="float32")


@pytest.fixture(scope="session")
def labelled():
    return list(read_documents(LABELLED))


@pytest.fixture
def cli(capsys):
    """Run a command in this process; gives its status, stdout and stderr."""

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def job(cli, tiny_model, labelled, tmp_path, monkeypatch):
    """The arguments of a `tag` job over 150 records, less its output; `unbroken.jsonl` is its result."""
    monkeypatch.setenv("JOB_FOLDER", str(tmp_path))
    source = save(archive(labelled, 150), tmp_path / "in.jsonl")
    arguments = ["tag", source, "--model", tiny_model, "--analyzer", "jobs:Saboteur", "--precision", "float32"]
    assert cli(*arguments, "-o", tmp_path / "unbroken.jsonl")[0] == 0
    analyzed(tmp_path)
    return arguments
