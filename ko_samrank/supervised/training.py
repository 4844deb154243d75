"""From labelled files to a checkpoint. All that can be refused is refused before the first step."""

import hashlib
import json
import random
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from ko_samrank.attention.hardware import resolve_device
from ko_samrank.errors import DocumentError, KoSamrankError, OptionError, needs_extra
from ko_samrank.formats.reading import Inputs
from ko_samrank.progress import progress_bar
from ko_samrank.supervised.encoder import Encoder
from ko_samrank.supervised.task import Labelled, Schedule, Task
from ko_samrank.supervised.workspace import Workspace
from ko_samrank.tuning.evaluation import NO_LABELS

_MOST_HELD_OUT = 200


def train(
    task: Task,
    training_file: Inputs,
    validation_file: Inputs | None,
    workspace: Workspace,
    *,
    model: str,
    layers: int | None,
    schedule: Schedule,
    device: str,
) -> None:
    with needs_extra("train", "Training"):
        import accelerate  # noqa: F401  # Trainer asks for it only when it is too late to say how to get it

        from ko_samrank.supervised.trainer import fit
    resolved = resolve_device(device)
    if resolved.index:
        raise OptionError(f"Training uses the first visible GPU: set CUDA_VISIBLE_DEVICES={resolved.index} instead.")
    training = _read(task, training_file)
    training, validation = (
        (training, _read(task, validation_file)) if validation_file else _hold_out(training, schedule.seed)
    )
    source = {"kind": task.kind, "model": Path(model).name if Path(model).is_dir() else model, "layers": layers}
    data = {"documents": _digest(training), "validation": _digest(validation)}
    run = source | asdict(schedule) | task.settings.model_dump() | data
    if workspace.has_finished(run):
        print(f"{workspace.folder} is finished, and is left as it is.", file=sys.stderr)
        return
    task.check_learnable(training)

    torch.manual_seed(schedule.seed)
    network = task.build(Encoder(model, layers), model)
    resume_from = workspace.begin(run)
    print(f"Training on {len(training):,} documents, and validating on {len(validation):,}.", file=sys.stderr)

    examples: list[object] = []
    with progress_bar("Preparing", len(training)) as advance:
        for labelled in training:
            examples.extend(task.examples(network, labelled))
            advance(1)
    score = fit(
        network,
        examples,
        lambda: task.validate(network, validation),
        measure=task.measure,
        schedule=schedule,
        device=resolved,
        state=workspace.state,
        resume_from=resume_from,
    )
    workspace.finish(network, run, {"documents": len(training), task.measure: round(score, 4)})
    print(f"Wrote {workspace.folder}; its {task.measure} in validation is {100 * score:.1f}.", file=sys.stderr)


def _read(task: Task, inputs: Inputs) -> list[Labelled]:
    labelled, name = [], ", ".join(table.name for table in inputs.tables)
    for record, fields in inputs.records():
        document = fields.document(record)
        try:
            labelled.append(Labelled(document, task.read_labels(document, record)))
        except DocumentError as error:
            raise DocumentError(f"{record.place}: {error} Mend or remove the record.") from None
    usable = [each for each in labelled if each.labels is not None]
    if not usable:
        raise KoSamrankError(f"{name}: {NO_LABELS}" if labelled else f"{name} has no records: check the file.")
    if len(usable) < len(labelled):
        print(f"{name}: {len(labelled) - len(usable):,} records have no labels, and are left out.", file=sys.stderr)
    return usable


def _hold_out(labelled: Sequence[Labelled], seed: int) -> tuple[list[Labelled], list[Labelled]]:
    """A tenth of the texts. Repeats of a text stay on one side."""
    texts = sorted({each.document.text for each in labelled})
    if len(texts) < 2:
        raise KoSamrankError("One document is too few to train and to validate on: add more, or give --validation.")
    held_out = set(random.Random(seed).sample(texts, min(max(1, len(texts) // 10), _MOST_HELD_OUT)))
    return (
        [each for each in labelled if each.document.text not in held_out],
        [each for each in labelled if each.document.text in held_out],
    )


def _digest(labelled: Sequence[Labelled]) -> str:
    digest = hashlib.sha256()
    for document, labels in labelled:
        digest.update(json.dumps([document.title, document.text, labels]).encode())
    return digest.hexdigest()
