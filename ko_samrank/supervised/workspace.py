"""The output folder while a model is trained into it. What is there already stays until the new model is whole."""

import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ko_samrank.errors import KoSamrankError, OptionError
from ko_samrank.formats.atomic import write_text, writing
from ko_samrank.supervised.checkpoint import DESCRIPTION, ENCODER, HEADS, Network, read_description, save_checkpoint

FORMAT_VERSION = 1


class Workspace:
    def __init__(self, folder: Path, *, resume: bool, overwrite: bool) -> None:
        if resume and overwrite:
            raise OptionError("Give --resume or --overwrite, not both.")
        self.folder, self.state = folder, folder / "unfinished"
        self._run_file = self.state / "run.json"
        is_under_way, has_model = self._run_file.is_file(), _holds_checkpoint(folder)
        if folder.is_file() or (not is_under_way and not has_model and any(folder.glob("[!.]*"))):
            raise KoSamrankError(f"{folder} holds something else: give a new or empty folder.")
        if (is_under_way or has_model) and not (resume or overwrite):
            remedy = "--resume to go on with it, or " if is_under_way else ""
            found = "an unfinished run" if is_under_way else "a model"
            raise KoSamrankError(f"{folder} holds {found}: pass {remedy}--overwrite to train anew.")
        self._resumes = resume and is_under_way
        self._keeps_model = resume and has_model and not is_under_way

    def has_finished(self, run: Mapping[str, Any]) -> bool:
        """Whether a resumed run has nothing left to do. `run` is all that decides the result."""
        if self._keeps_model:
            self._check_same(self.folder / DESCRIPTION, run)
        return self._keeps_model

    def begin(self, run: Mapping[str, Any]) -> Path | None:
        """Gives the step to resume from."""
        if self._resumes:
            self._check_same(self._run_file, run)
            return self._last_whole_step()
        with writing(self.folder):
            shutil.rmtree(self.state, ignore_errors=True)
            self.state.mkdir(parents=True)
        write_text(self._run_file, json.dumps({"format_version": FORMAT_VERSION, "run": run}))
        return None

    def finish(self, network: Network, run: Mapping[str, Any], notes: Mapping[str, Any]) -> None:
        with writing(self.folder):
            ready = self.state / "ready"
            save_checkpoint(network, ready, {"run": run, "notes": notes})
            # The description goes first and comes last, so that a half-replaced model cannot be loaded.
            (self.folder / DESCRIPTION).unlink(missing_ok=True)
            shutil.rmtree(self.folder / ENCODER, ignore_errors=True)
            for name in (ENCODER, HEADS, DESCRIPTION):
                (ready / name).replace(self.folder / name)
            shutil.rmtree(self.state)

    def _check_same(self, path: Path, run: Mapping[str, Any]) -> None:
        try:
            earlier = json.loads(path.read_bytes())
            if earlier["format_version"] > FORMAT_VERSION:
                raise KoSamrankError(f"{path} was written by a newer release: upgrade ko-samrank.")
            changed = [name.replace("_", "-") for name, value in earlier["run"].items() if run.get(name) != value]
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise KoSamrankError(f"{path} is damaged: pass --overwrite to train anew.") from error
        if changed:
            raise KoSamrankError(
                f"The run began with other settings ({', '.join(changed)}): use the same, or pass --overwrite."
            )

    def _last_whole_step(self) -> Path | None:
        """Trainer writes its own state last, so a step without it was cut short."""
        steps = {}
        for folder in self.state.glob("checkpoint-*"):
            with suppress(OSError, ValueError):
                steps[json.loads((folder / "trainer_state.json").read_bytes())["global_step"]] = folder
        return steps[max(steps)] if steps else None


def _holds_checkpoint(folder: Path) -> bool:
    """One of ours: another tool's folder may have files of the same names."""
    try:
        read_description(folder)
    except KoSamrankError:
        return False
    return True
