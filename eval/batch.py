"""`tag` at scale, and across file formats. Each job is a process of its own, as a user would run it."""

import csv
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from common import argument_parser, hardware, print_header, print_row

from ko_samrank import Extractor, read_documents
from ko_samrank.cli import run

SHALLOW = ["--heads", "L1H1", "--precision", "float32", "--analyzer", "mecab"]


def articles(arguments):
    with (arguments.data / "raw" / "ko_wikinews.jsonl").open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def save(records, path, encoding="utf-8"):
    suffix = path.suffixes[0]
    if suffix in (".xlsx", ".parquet"):
        frame = pd.DataFrame(records)
        (frame.to_excel if suffix == ".xlsx" else frame.to_parquet)(path, index=False)
        return path
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding=encoding, newline="") as file:
        if suffix == ".jsonl":
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        elif suffix == ".json":
            json.dump(records, file, ensure_ascii=False)
        else:
            writer = csv.DictWriter(file, list(records[0]), delimiter="\t" if suffix == ".tsv" else ",")
            writer.writeheader()
            writer.writerows(records)
    return path


def tag(source, folder, *flags):
    """Each record's phrases and scores, by its id."""
    output = folder / "out.jsonl"
    assert run(["tag", str(source), "-o", str(output), "--overwrite", *flags]) == 0
    with output.open(encoding="utf-8") as file:
        return {row["id"]: [(p["text"], p["score"]) for p in row["keyphrases"]] for row in map(json.loads, file)}


def agreement(results, expected):
    same = sum(
        [text for text, _ in phrases] == [text for text, _ in expected[name]]
        and all(abs(ours[1] - theirs[1]) <= 1e-4 for ours, theirs in zip(phrases, expected[name], strict=True))
        for name, phrases in results.items()
    )
    return f"{same} of {len(results)}"


def formats(arguments, folder):
    records = articles(arguments)
    source = arguments.data / "raw" / "ko_wikinews.jsonl"
    expected = tag(source, folder, *SHALLOW)
    in_cp949 = [
        r for r in records if (text := "".join(map(str, r.values()))) == text.encode("cp949", "replace").decode("cp949")
    ]
    variants = [
        *itertools.product(["a.jsonl", "a.json", "a.csv", "a.tsv"], ["utf-8", "utf-8-sig", "utf-16", "cp949"]),
        *itertools.product(["a.jsonl.gz", "a.csv.gz", "a.xlsx", "a.parquet"], ["utf-8"]),
    ]
    print_header("input", "records with the same phrases")
    for name, encoding in variants:
        path = save(in_cp949 if encoding == "cp949" else records, folder / name, encoding)
        print_row(f"{name}, {encoding}", agreement(tag(path, folder, *SHALLOW), expected))
    print_row("--ray local", agreement(tag(source, folder, *SHALLOW, "--ray", "local"), expected))


def growth(arguments, folder):
    records = articles(arguments)
    print_header("records", "seconds", "peak memory")
    for count in (1, 2000, 20_000):
        copies = [record | {"id": number} for number, record in zip(range(count), itertools.cycle(records))]
        command = [sys.executable, "-m", "ko_samrank", "tag", save(copies, folder / "in.jsonl"), *SHALLOW]
        start = time.perf_counter()
        process = subprocess.Popen([*command, "-o", folder / f"{count}.jsonl"])
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        print_row(f"{count:,}", f"{time.perf_counter() - start:.0f}", f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB")


def overhead(arguments, folder):
    """Both sides load their model. A shallow one is the hard case, since the job's own work weighs most there."""
    source = arguments.data / "raw" / "ko_wikinews.jsonl"
    documents = list(read_documents(source))
    warm = Extractor(heads=[(1, 1)], analyzer="mecab", precision="float32")
    list(warm.extract_many(documents[:50]))
    seconds = {"extract_many": 0.0, "tag": 0.0}
    for _ in range(3):
        start = time.perf_counter()
        list(Extractor(heads=[(1, 1)], analyzer="mecab", precision="float32").extract_many(documents))
        middle = time.perf_counter()
        tag(source, folder, *SHALLOW)
        seconds["extract_many"] += middle - start
        seconds["tag"] += time.perf_counter() - middle
    print(f"{seconds}: tag runs at {seconds['extract_many'] / seconds['tag']:.0%} of the speed of extract_many")


def main():
    checks = {check.__name__: check for check in (formats, growth, overhead)}
    parser = argument_parser(__doc__)
    parser.add_argument("check", choices=checks)
    arguments = parser.parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory() as folder:
        checks[arguments.check](arguments, Path(folder))


if __name__ == "__main__":
    main()
