"""What a command runs: a profile, or a trained checkpoint."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ko_samrank.cli.options import Setup
from ko_samrank.errors import OptionError
from ko_samrank.extractor import Extractor

if TYPE_CHECKING:
    from ko_samrank.supervised import BertSum, UniKeyphrase

Checkpoint = Annotated[Path | None, Option(help="Use a folder from ko-samrank train instead of a profile.")]
UNIKEYPHRASE_OPTIONS = ("analyzer", "stopwords", "user_words", "device")


def is_bertsum(checkpoint: Path | None) -> bool:
    if checkpoint is None:
        return False
    from ko_samrank.supervised.checkpoint import read_description

    return bool(read_description(checkpoint)["kind"] == "bertsum")


def load_extractor(setup: Setup, checkpoint: Path | None) -> "Extractor | UniKeyphrase":
    if checkpoint is None:
        return Extractor(**setup.keywords())
    from ko_samrank.supervised import UniKeyphrase

    return UniKeyphrase.load(checkpoint, **checkpoint_keywords(setup, *UNIKEYPHRASE_OPTIONS))


def load_summarizer(setup: Setup, checkpoint: Path | None) -> "Extractor | BertSum":
    if checkpoint is None:
        return Extractor(**setup.keywords())
    from ko_samrank.supervised import BertSum

    return BertSum.load(checkpoint, **checkpoint_keywords(setup, "device"))


def checkpoint_keywords(setup: Setup, *names: str) -> dict[str, Any]:
    """The options of these names. Any other flag that was given would do nothing, and is refused."""
    for name, value in vars(setup).items():
        if name not in names and value != getattr(Setup, name) and (name, value) != ("precision", "float32"):
            raise OptionError(f"--{name.replace('_', '-')} does not apply to this checkpoint: leave one of them out.")
    keywords = setup.keywords()
    return {name: keywords[name] for name in names}
