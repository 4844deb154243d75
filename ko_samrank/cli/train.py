"""ko-samrank train"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from ko_samrank.analyzers import resolve_analyzer
from ko_samrank.cli import options
from ko_samrank.cli.groups import with_flag_groups
from ko_samrank.formats.fields import Fields
from ko_samrank.formats.reading import Inputs

if TYPE_CHECKING:
    from ko_samrank.supervised.task import Task

app = Typer(help="Fine-tune a pretrained encoder on labelled documents.")


@dataclass(frozen=True)
class Run:
    labelled: Annotated[str, Argument(help="A file of labelled documents.")]
    output: Annotated[Path, Option("--output", "-o", help="The checkpoint's folder.")]
    validation: Annotated[str | None, Option(help="A file to validate on; by default a tenth is held out.")] = None
    model: Annotated[str, Option(help="An encoder's name or folder.")] = "distilbert/distilbert-base-multilingual-cased"
    layers: Annotated[int | None, Option(min=1, help="Keep only the encoder's first layers, for speed.")] = None
    epochs: Annotated[int, Option(min=1, help="How many passes over the documents.")] = 3
    batch_size: Annotated[int, Option(min=1, help="Examples a step.")] = 8
    learning_rate: Annotated[float, Option(min=1e-9, max=1, help="The encoder's; new layers get ten times it.")] = 5e-5
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Fixes the split, the order and the first weights.")] = 0
    device: options.Device = "auto"
    resume: Annotated[bool, Option("--resume", help="Go on with a run that was stopped.")] = False
    overwrite: Annotated[bool, Option("--overwrite", help="Start again, and replace the model at the end.")] = False

    def train(self, task: "Task", fields: Fields, encoding: str | None, *, with_labels: bool) -> None:
        from ko_samrank.supervised.task import Schedule
        from ko_samrank.supervised.training import train
        from ko_samrank.supervised.workspace import Workspace

        workspace = Workspace(self.output, resume=self.resume, overwrite=self.overwrite)
        training = Inputs([self.labelled], fields, encoding, with_labels=with_labels)
        validation = Inputs([self.validation], fields, encoding, with_labels=with_labels) if self.validation else None
        for note in training.notes + (validation.notes if validation else []):
            print(note, file=sys.stderr)
        schedule = Schedule(self.epochs, self.batch_size, self.learning_rate, self.seed)
        try:
            train(
                task,
                training,
                validation,
                workspace,
                schedule=schedule,
                device=self.device,
                model=self.model,
                layers=self.layers,
            )
        except KeyboardInterrupt:
            print("Stopped. To go on from the last save, run it with --resume, and no --overwrite.", file=sys.stderr)
            raise


@app.command()
@with_flag_groups
def bertsum(
    run: Run,
    head: Annotated[Literal["linear", "lstm", "transformer"], Option(help="What scores sentences.")] = "transformer",
    window: Annotated[int, Option(min=32, help="The most tokens in one model input.")] = 512,
    text_field: options.TextField = None,
    title_field: options.TitleField = None,
    summary_field: options.SummaryField = None,
    encoding: options.Encoding = None,
) -> None:
    """Learn to pick key sentences, from written summaries or sentence indices."""
    from ko_samrank.supervised.bertsum.network import BertSumSettings
    from ko_samrank.supervised.bertsum.task import BertSumTask

    task = BertSumTask(BertSumSettings(head=head, window=window))
    run.train(task, Fields(text_field, title_field, summary=summary_field), encoding, with_labels=False)


@app.command()
@with_flag_groups
def unikeyphrase(
    run: Run,
    columns: options.Columns,
    relation_layers: Annotated[int, Option(min=0, max=12, help="Layers that join the two tasks; 0 for none.")] = 2,
    bag_of_words: Annotated[bool, Option(help="Keep the words' counts near the labels'.")] = True,
    window: Annotated[int, Option(min=64, help="The most tokens in one model input.")] = 512,
    analyzer: options.AnalyzerName = "kiwi",
) -> None:
    """Learn to tag the keyphrases that a text holds, and to write those that it lacks."""
    from ko_samrank.supervised.unikeyphrase.network import UniKeyphraseSettings
    from ko_samrank.supervised.unikeyphrase.task import UniKeyphraseTask

    started = resolve_analyzer(options.analyzer_of(analyzer) or "kiwi")
    settings = UniKeyphraseSettings(
        relation_layers=relation_layers, bag_of_words=bag_of_words, analyzer=started.name, window=window
    )
    fields = Fields(columns.text_field, columns.title_field, columns.label_field)
    run.train(UniKeyphraseTask(settings, started), fields, columns.encoding, with_labels=True)
