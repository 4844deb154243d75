"""The training loop that both models share, on transformers' Trainer."""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from ko_samrank.attention.files import quiet_loading
from ko_samrank.attention.hardware import is_bfloat16_gpu
from ko_samrank.errors import KoSamrankError, first_line
from ko_samrank.formats.atomic import writing
from ko_samrank.progress import progress_bar
from ko_samrank.supervised.checkpoint import Network
from ko_samrank.supervised.task import Schedule

_MOST_STEPS_BETWEEN_SAVES = 500
# New layers start from nothing, and would hardly move at a rate that is safe for pretrained ones.
_NEW_LAYER_BOOST = 10


def fit(
    network: Network,
    examples: Sequence[Any],
    validate: Callable[[], float],
    *,
    measure: str,
    schedule: Schedule,
    device: torch.device,
    state: Path,
    resume_from: Path | None,
) -> float:
    """Leaves the network with the weights that validated best, and gives that score."""
    steps_per_epoch = math.ceil(len(examples) / schedule.batch_size)
    steps_between_saves = min(steps_per_epoch, _MOST_STEPS_BETWEEN_SAVES)
    arguments = _OneDevice(
        output_dir=str(state),
        num_train_epochs=schedule.epochs,
        per_device_train_batch_size=schedule.batch_size,
        warmup_steps=math.ceil(0.1 * steps_per_epoch * schedule.epochs),
        seed=schedule.seed,
        use_cpu=device.type == "cpu",
        bf16=is_bfloat16_gpu(device),
        eval_strategy="steps",
        eval_steps=steps_between_saves,
        save_steps=steps_between_saves,
        save_total_limit=2,
        logging_strategy="no",
        load_best_model_at_end=True,
        metric_for_best_model="score",
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
    )
    with ExitStack() as bars, quiet_loading(), writing(state):
        trainer = _Trainer(
            network,
            arguments,
            data_collator=lambda batch: {"examples": _Opaque(batch)},
            train_dataset=examples,
            eval_dataset=[],
            optimizers=(_optimizer(network.to(device), schedule.learning_rate), None),
            callbacks=[_Reporter(bars, measure)],
        )
        trainer.validate = validate
        trainer.remove_callback(PrinterCallback)
        try:
            trainer.train(resume_from_checkpoint=str(resume_from) if resume_from else None)
        except torch.OutOfMemoryError as error:
            raise KoSamrankError("The device ran out of memory: lower --batch-size or --window.") from error
        except SafetensorError as error:  # how it reports a full disk
            raise OSError(first_line(error)) from error
    network.eval()
    return float(trainer.state.best_metric or 0)


def _optimizer(network: Network, rate: float) -> torch.optim.Optimizer:
    pretrained = set(network.encoder.network.parameters())
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for weight in trained if weight in pretrained], "lr": rate},
        {"params": [weight for weight in trained if weight not in pretrained], "lr": rate * _NEW_LAYER_BOOST},
    ]
    return torch.optim.AdamW(groups, fused=True)


class _Opaque:
    """Keeps Trainer from looking inside the examples for tensors to move."""

    def __init__(self, examples: list[Any]) -> None:
        self.examples = examples


class _OneDevice(TrainingArguments):
    @property
    def n_gpu(self) -> int:
        """With more, Trainer would copy the network to each, and change the batch size."""
        return min(super().n_gpu, 1)


class _Trainer(Trainer):
    validate: Callable[[], float]

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> Any:
        model.progress = self.state.global_step / self.state.max_steps
        loss = model(inputs["examples"].examples)
        if not loss.isfinite():
            raise KoSamrankError("The loss is no longer a number: train anew with a lower --learning-rate.")
        return loss

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        """By the task's own measure: a weighted loss says little of it."""
        assert self.model is not None
        self.model.eval()
        metrics = {"eval_score": self.validate()}
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


class _Reporter(TrainerCallback):
    def __init__(self, bars: ExitStack, measure: str) -> None:
        self._bars, self._measure = bars, measure

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._advance = self._bars.enter_context(progress_bar("Training", state.max_steps, done=state.global_step))

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._advance(1)
        if state.global_step == state.max_steps:
            control.should_evaluate = control.should_save = True

    def on_evaluate(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        score = 100 * given["metrics"]["eval_score"]
        print(f"Step {state.global_step} of {state.max_steps}: {self._measure} {score:.1f}", file=sys.stderr)
