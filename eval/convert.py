"""Turn downloaded public data sets into the files that the other scripts read. README.md says where each is."""

import argparse
import json
import tarfile
from pathlib import Path, PurePosixPath


def read_lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def split_labels(labels):
    return [" ".join(label.split()) for label in labels.split(";") if label.strip()]


def academic(folder):
    for part in ("dev", "test"):
        papers = read_lines(folder / f"{part}.json")
        for language in ("ko", "zh"):
            records = [
                {"id": p["asin"], "title": p["title"], "text": p["abstract"], "keyphrases": split_labels(p["keywords"])}
                for p in papers
                if p["lang"] == language
            ]
            yield f"{language}_papers_{part}", records


def samrank(folder):
    for name in ("inspec", "semeval2010", "semeval2017"):
        papers = read_lines(folder / f"{name}.jsonl")
        yield (
            f"en_{name}_test",
            [{"id": p["file_name"], "text": p["text"], "keyphrases": p["keyphrases"]} for p in papers],
        )


def hulth(archive):
    """A .abstr file is a title and an abstract, with tabs after wrapped lines; .uncontr holds the free terms."""
    with tarfile.open(archive) as files:
        texts = {PurePosixPath(each.name): files.extractfile(each).read() for each in files if each.isfile()}
    for part, folder in {"train": "Training", "dev": "Validation"}.items():
        records = []
        for path in sorted(texts):
            if path.parent.name == folder and path.suffix == ".abstr" and path.stem.isdigit():
                lines = texts[path].decode("latin-1").replace("\r", "").replace("\n\t", " ").strip().split("\n")
                labels = split_labels(texts[path.with_suffix(".uncontr")].decode("latin-1"))
                title, text = lines[0].strip(), " ".join(" ".join(lines[1:]).split())
                records.append({"id": f"inspec-{path.stem}", "title": title, "text": text, "keyphrases": labels})
        yield f"en_inspec_{part}", records


def main():
    sources = {source.__name__: source for source in (academic, samrank, hulth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=sources)
    parser.add_argument("path", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="the folder to write to")
    arguments = parser.parse_args()
    (arguments.data / "keyphrases").mkdir(parents=True, exist_ok=True)
    for name, records in sources[arguments.source](arguments.path):
        if not records:
            raise SystemExit(f"{arguments.path} holds nothing for {name}: see eval/README.md.")
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        (arguments.data / "keyphrases" / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
        print(f"{name}: {len(records)} documents")


if __name__ == "__main__":
    main()
