import datetime
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest
from files import OUTPUT_SUFFIXES, load, phrase_texts, save
from helpers import LABELLED
from pyarrow import parquet

from ko_samrank import KoSamrankError
from ko_samrank.formats.records import Record
from ko_samrank.formats.xlsx_writer import check_xlsx_record


@pytest.fixture
def tag(cli, tiny_model):
    return lambda *arguments: cli("tag", *arguments, "--model", tiny_model, "--precision", "float32")


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_every_record_comes_back_in_order_with_its_phrases(tag, tiny, labelled, tmp_path, suffix):
    records = [{"id": d.id, "제목": d.title, "본문": f"{d.text}\r\n끝"} for d in labelled * 2]
    inputs = save(records[:25], tmp_path / "a.csv", "cp949"), save(records[25:], tmp_path / "b.jsonl")
    status, out, err = tag(*inputs, "-o", tmp_path / f"out{suffix}")
    rows = load(tmp_path / f"out{suffix}")
    assert (status, out, err.count("\n")) == (0, "", 1)
    assert [{name: row[name] for name in records[0]} for row in rows] == records
    for row in rows:
        assert phrase_texts(row) == [phrase.text for phrase in tiny.extract(row["본문"], title=row["제목"])]
        assert not row.get("keyphrases_error")
    assert not list(tmp_path.glob("*unfinished*"))


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_faulty_records_keep_their_rows(tag, tmp_path, suffix):
    lines = [
        b'{"id": 1, "text": "AI"}',
        b'{"id": 2, "te',
        b'{"id": 3, "text": null}',
        b'{"id": 4, "text": ""}',
        b"null",
    ]
    lines += [b'{"id": 6}', b'{"id": 7, "text": "\xff"}', json.dumps({"id": 8, "text": "a" * 2_000_001}).encode()]
    lines += [json.dumps({"id": 9, "text": "반도체\ud83d"}).encode()]
    (tmp_path / "in.jsonl").write_bytes(b"\n".join(lines))
    status, _, err = tag(tmp_path / "in.jsonl", "-o", tmp_path / f"out{suffix}", "--keep-fields", "id")
    rows = load(tmp_path / f"out{suffix}")
    assert status == 1
    assert "9 records: 5 failed" in err
    assert [phrase_texts(row) for row in rows] == [["AI"], *[[]] * 7, ["반도체"]]
    assert [str(row.get("id") or "") for row in rows] == ["1", "", "3", "4", "", "6", "7", "8", "9"]
    for line, row in enumerate(rows, 1):
        assert (f"in.jsonl:{line}: " in (row.get("keyphrases_error") or "")) == (line in (2, 5, 6, 7, 8))
    assert "text" not in rows[0]


def test_a_stray_quote_costs_one_row(tag, tmp_path):
    (tmp_path / "in.csv").write_text('id,text\n1,"반도체\n2,수출\n3,"시장, 전망"\n', "utf-8")
    assert tag(tmp_path / "in.csv", "-o", tmp_path / "out.jsonl")[0] == 1
    rows = load(tmp_path / "out.jsonl")
    assert [(row["id"], "keyphrases_error" in row) for row in rows] == [("1", True), ("2", False), ("3", False)]


class Fussy:
    name = "fussy"
    is_broken = False

    def analyze(self, text):
        if "고장" in text:
            self.is_broken = True
        if "추가" in text:
            with Path("in.jsonl").open("a") as file:
                file.write('{"text": "late"}\n')
        if "독" in text or self.is_broken:
            raise RuntimeError("cannot take it")
        return []


def test_a_document_that_breaks_the_analyzer_costs_one_row(tag, tmp_path):
    source = save([{"text": text} for text in ("물", "독", "빵")], tmp_path / "in.jsonl")
    assert tag(source, "-o", tmp_path / "out.jsonl", "--analyzer", "test_tag:Fussy")[0] == 1
    errors = [row.get("keyphrases_error") for row in load(tmp_path / "out.jsonl")]
    assert errors == [None, f"{source}:2: extraction failed (RuntimeError: cannot take it).", None]


def test_an_extractor_that_fails_on_everything_stops_the_job(tag, tmp_path):
    source = save([{"text": "고장"}, {"text": "물"}], tmp_path / "in.jsonl")
    status, _, err = tag(source, "-o", tmp_path / "out.jsonl", "--analyzer", "test_tag:Fussy")
    assert (status, (tmp_path / "out.jsonl").exists()) == (2, False)
    assert "fails on any text" in err
    assert "--resume" in err


def test_records_that_are_added_during_the_job_are_reported(tag, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = save([{"text": "추가"}] + [{"text": "물"}] * 40, tmp_path / "in.jsonl")
    status, _, err = tag(source, "-o", "out.jsonl", "--analyzer", "test_tag:Fussy")
    assert (status, len(load(tmp_path / "out.jsonl"))) == (1, 41)
    assert "1 records joined the input" in err


def test_a_folders_output_carries_the_text_that_the_spans_index(tag, tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "a.html").write_text("<p>그리고 <i>반도체</i></p>", "utf-8")
    (tmp_path / "pages" / "b.txt").write_bytes("déjà vu".encode("latin-1"))
    assert tag(tmp_path / "pages", "-o", tmp_path / "out.jsonl")[0] == 1
    good, bad = load(tmp_path / "out.jsonl")
    assert (good["path"], good["text"], good["keyphrases"][0]["spans"]) == ("a.html", "그리고 반도체", [[4, 7]])
    assert "--encoding" in bad["keyphrases_error"]


RISKY = ["=1+1", "+82-2", "-감소", "@SUM(A1)", "\t=1", "-5", "+1.5e3", "#N/A", "00123", "a\x01b", "_x0041_"]


def test_csv_cells_are_never_formulas(tag, tmp_path):
    tag(save([{"text": "가", "=note": value} for value in RISKY], tmp_path / "in.jsonl"), "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row["'=note"] for row in load(tmp_path / "out.csv")] == [f"'{v}" for v in RISKY[:5]] + RISKY[5:]


def test_xlsx_cells_are_text_and_read_back_unchanged(tag, tmp_path):
    values = [*RISKY, 12345678901234567890]
    tag(save([{"note": value, "text": "가"} for value in values], tmp_path / "in.jsonl"), "-o", tmp_path / "out.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"]} == {"s"}
    tag(tmp_path / "out.xlsx", "-o", tmp_path / "back.jsonl", "--keep-fields", "note")
    assert [row["note"] for row in load(tmp_path / "back.jsonl")] == list(map(str, values))


def test_what_xlsx_cannot_hold_is_refused_before_the_model_loads(cli, tmp_path):
    source = save([{"text": "가"}, {"text": "😀" * 16_384}], tmp_path / "in.jsonl")
    status, _, err = cli("tag", source, "-o", tmp_path / "out.xlsx", "--model", "./absent")
    assert status == 2
    assert "in.jsonl:2: the field 'text' has 32,768 characters" in err
    assert list(tmp_path.iterdir()) == [source]
    check_xlsx_record(Record({}, "here"), 1_048_575)
    with pytest.raises(KoSamrankError, match="holds 1,048,575 records"):
        check_xlsx_record(Record({}, "here"), 1_048_576)


def test_parquet_keeps_its_types(tag, tmp_path):
    columns = {"text": ["반도체"], "n": pa.array([None], pa.int16()), "price": [Decimal("1.50")], "raw": [b"\0"]}
    table = pa.table(columns | {"day": [datetime.date(2026, 1, 2)], "kind": pa.array(["a"]).dictionary_encode()})
    parquet.write_table(table, tmp_path / "in.parquet")
    tag(tmp_path / "in.parquet", "-o", tmp_path / "out.parquet")
    assert parquet.read_table(tmp_path / "out.parquet").select(table.column_names) == table
    tag(tmp_path / "in.parquet", "-o", tmp_path / "out.jsonl", "--keep-fields", "price,day")
    assert load(tmp_path / "out.jsonl")[0].items() >= {"price": "1.50", "day": "2026-01-02"}.items()


def test_json_that_fits_no_parquet_type_becomes_text(tag, tmp_path):
    first = {"text": "", "id": 1, "meta": {"a": 1}, "empty": {}, "big": 2**60 + 1, "\ud83d": [1.5, True]}
    last = {"text": "", "id": "x", "meta": {"b": "c"}, "late": True, "big": 0.5}
    tag(save([first] * 1000 + [last], tmp_path / "in.jsonl"), "-o", tmp_path / "out.parquet")
    rows = load(tmp_path / "out.parquet")
    assert rows[0].items() >= {"id": "1", "empty": "{}", "big": str(2**60 + 1), "late": None}.items()
    assert rows[0]["\\ud83d"] == "[1.5, true]"
    assert (rows[0]["meta"], rows[-1]["meta"], rows[-1]["late"]) == ({"a": 1, "b": None}, {"a": None, "b": "c"}, True)


def test_an_existing_field_is_never_overwritten(tag, tmp_path):
    status, _, err = tag(LABELLED, "-o", tmp_path / "out.csv")
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "--output-field" in err
    assert tag(LABELLED, "-o", tmp_path / "out.csv", "--output-field", "found")[0] == 0
    assert list(load(tmp_path / "out.csv")[0]) == ["id", "title", "text", "keyphrases", "found", "found_error"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "in.csv", "--overwrite"], "also an input"),
        (["-o", "link.csv", "--overwrite"], "also an input"),
        (["-o", "old.csv"], "--overwrite"),
        (["-o", "old.csv", "--resume"], "nothing to resume"),
        (["-o", "out.txt"], ".jsonl, .csv, .xlsx or .parquet"),
        (["-o", "out.csv", "--keep-fields", "id"], "no field 'id'"),
        (["-o", "out.csv", "--workers", "0"], "1 or more"),
        (["-o", "out.csv", "--encoding", "hangul"], "no encoding"),
        (["-", "-o", "out.csv", "--resume"], "standard input"),
    ],
)
def test_a_refused_job_touches_nothing(tag, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.csv").hardlink_to(save([{"text": "반도체"}], tmp_path / "in.csv"))
    (tmp_path / "old.csv").write_text("old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, err = tag("in.csv", *arguments)
    assert (status, err.count("\n")) == (2, 1)
    assert message in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("suffix", OUTPUT_SUFFIXES)
def test_an_input_with_no_records(tag, tmp_path, suffix):
    (tmp_path / "in.jsonl").touch()
    assert tag(tmp_path / "in.jsonl", "-o", tmp_path / f"out{suffix}")[0] == 0
    assert load(tmp_path / f"out{suffix}") == []
