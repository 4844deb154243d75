import subprocess
import sys
import tarfile

from files import load, save
from helpers import ROOT


def convert(source, path, data):
    subprocess.run([sys.executable, ROOT / "eval" / "convert.py", source, path, "--data", data], check=True)
    return lambda name: load(data / "keyphrases" / f"{name}.jsonl")


def test_academic_and_samrank(tmp_path):
    papers = [
        {"asin": each, "title": "제목", "abstract": "초록", "keywords": "가 나;다", "lang": each}
        for each in ("ko", "zh")
    ]
    for part in ("dev", "test"):
        save(papers, tmp_path / "papers.jsonl").rename(tmp_path / f"{part}.json")
    expected = {"id": "zh", "title": "제목", "text": "초록", "keyphrases": ["가 나", "다"]}
    assert convert("academic", tmp_path, tmp_path)("zh_papers_test") == [expected]
    for name in ("inspec", "semeval2010", "semeval2017"):
        save([{"file_name": name, "text": "A text", "keyphrases": ["text"]}], tmp_path / f"{name}.jsonl")
    assert convert("samrank", tmp_path, tmp_path)("en_inspec_test") == [
        {"id": "inspec", "text": "A text", "keyphrases": ["text"]}
    ]


def test_hulth(tmp_path):
    (tmp_path / "abstr").write_bytes(b"A long\r\n\ttitle\r\nThe text goes\r\n\ton\r\n")
    (tmp_path / "uncontr").write_bytes(b"long title; the\r\n\ttext\r\n")
    with tarfile.open(tmp_path / "Hulth2003.tar.gz", "w:gz") as archive:
        for folder in ("Training", "Validation"):
            for kind in ("abstr", "uncontr"):
                archive.add(tmp_path / kind, f"Hulth2003/{folder}/7.{kind}")
    expected = {
        "id": "inspec-7",
        "title": "A long title",
        "text": "The text goes on",
        "keyphrases": ["long title", "the text"],
    }
    assert convert("hulth", tmp_path / "Hulth2003.tar.gz", tmp_path)("en_inspec_dev") == [expected]


def test_every_script_can_be_imported():
    names = ", ".join(path.stem for path in (ROOT / "eval").glob("*.py"))
    subprocess.run([sys.executable, "-c", f"import {names}"], cwd=ROOT / "eval", check=True)
