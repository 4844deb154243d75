"""What the evaluation scripts share."""

import argparse
import platform
import shutil
import time
from pathlib import Path

import numpy as np

from ko_samrank import Document, read_documents
from ko_samrank.cli import run
from ko_samrank.tuning.metrics import bootstrap_interval

XLMR = "FacebookAI/xlm-roberta-base"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MBERT = "google-bert/bert-base-multilingual-cased"
BERT = "google-bert/bert-base-uncased"
GPT2 = "openai-community/gpt2"


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=Path, required=True, help="the folder that holds keyphrases/, summaries/ and raw/"
    )
    return parser


def print_tables(parser: argparse.ArgumentParser, *tables) -> None:
    """Call each function with the parsed arguments, or those that --only names."""
    by_name = {table.__name__: table for table in tables}
    parser.add_argument("--only", nargs="+", choices=by_name, default=list(by_name))
    arguments = parser.parse_args()
    for name in arguments.only:
        by_name[name](arguments)


def load(data: Path, name: str) -> list[Document]:
    folder = next((each for each in ("raw", "summaries") if (data / each / f"{name}.jsonl").exists()), "keyphrases")
    return list(read_documents(data / folder / f"{name}.jsonl"))


def points(per_document) -> str:
    return f"{100 * np.mean(per_document):.1f}"


def with_interval(per_document, sign: str = "") -> str:
    low, high = bootstrap_interval(per_document)
    return f"{100 * np.mean(per_document):{sign}.1f} ({100 * low:{sign}.1f} to {100 * high:{sign}.1f})"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def seconds_for(extractor, documents) -> float:
    start = time.perf_counter()
    for _ in extractor.extract_many(documents):
        pass
    return time.perf_counter() - start


def hardware() -> str:
    import torch

    name = torch.cpu.get_capabilities().get("cpu_name") or platform.processor()
    return f"{name}, {torch.get_num_threads()} threads, torch {torch.__version__}"


def save_narrow_model(folder: str) -> str:
    """XLM-R's tokenizer, layers and heads, with little width and short windows.

    Its readings take as much memory as XLM-R's, in a small part of the time. They mean nothing.
    """
    from transformers import AutoConfig, AutoModel
    from transformers.utils.hub import cached_file

    config = AutoConfig.from_pretrained(XLMR, hidden_size=24, intermediate_size=24, max_position_embeddings=130)
    config.initializer_range = 0.3
    AutoModel.from_config(config).save_pretrained(folder)
    shutil.copyfile(cached_file(XLMR, "tokenizer.json"), Path(folder, "tokenizer.json"))
    return folder


def trained(kind: str, folder: Path, flags: list) -> Path:
    """Run `ko-samrank train`, unless the folder holds a finished model."""
    if status := run(["train", kind, *map(str, flags), "--output", str(folder), "--resume"]):
        raise SystemExit(status)
    return folder
