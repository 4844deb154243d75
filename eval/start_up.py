"""Seconds and peak memory of a cold `ko-samrank extract`, with the model cached, beside the imports that it needs."""

import os
import statistics
import subprocess
import sys
import time

from common import hardware, print_header, print_row

EXTRACT = ["-m", "ko_samrank", "extract", "resources/article.txt"]
COMMANDS = {
    "import torch": ["-c", "import torch"],
    "import transformers' XLM-R": ["-c", "from transformers import XLMRobertaModel"],
    "extract": EXTRACT,
    "extract --profile fast": [*EXTRACT, "--profile", "fast"],
    "--help": ["-m", "ko_samrank", "--help"],
}


def measure(arguments):
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed.")
    return time.perf_counter() - began, usage.ru_maxrss // 1024


def main():
    runs = {name: [measure(arguments) for _ in range(3)] for name, arguments in COMMANDS.items()}
    print(hardware())
    print_header("", "seconds (median of 3)", "peak MB")
    for name, measured in runs.items():
        seconds, megabytes = zip(*measured, strict=True)
        print_row(name, f"{statistics.median(seconds):.1f}", max(megabytes))


if __name__ == "__main__":
    main()
