"""Saving records in each format as other programs would, and reading the outputs back without our own readers."""

import csv
import gzip
import io
import json

import openpyxl
import pyarrow as pa
from pyarrow import parquet

OUTPUT_SUFFIXES = [".jsonl", ".csv", ".xlsx", ".parquet"]


def save(records, path, encoding="utf-8"):
    suffix = path.suffixes[0]
    columns = list(records[0])
    if suffix == ".parquet":
        parquet.write_table(pa.Table.from_pylist(records), path)
    elif suffix == ".xlsx":
        save_sheets(path, {"Sheet": [columns, *(list(record.values()) for record in records)]})
    else:
        text = io.StringIO(newline="")
        if suffix == ".jsonl":
            text.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
        elif suffix == ".json":
            json.dump(records, text, ensure_ascii=False, indent=1)
        else:
            writer = csv.DictWriter(text, columns, delimiter="\t" if suffix == ".tsv" else ",")
            writer.writeheader()
            writer.writerows(records)
        data = text.getvalue().encode(encoding, "backslashreplace")
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def save_sheets(path, sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def load(path):
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


def phrase_texts(row):
    phrases = row["keyphrases"] or []
    return phrases.split("; ") if isinstance(phrases, str) else [phrase["text"] for phrase in phrases]
