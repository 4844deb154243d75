import json
import os
import subprocess
import sys

import pytest
from helpers import ARTICLE, LABELLED, RESOURCES


def test_extract_prints_a_table(cli, tiny_model, tiny):
    status, out, err = cli(
        "extract", RESOURCES / "article.txt", "--model", tiny_model, "--top-k", 3, "--precision", "float32"
    )
    assert (status, err, len(out.splitlines())) == (0, "", 4)
    assert tiny.extract(ARTICLE)[0].text in out.splitlines()[1]


def test_extract_json_with_word_lists(cli, tiny_model):
    lists = ["--user-words", RESOURCES / "user_words.txt", "--stopwords", RESOURCES / "stopwords.txt"]
    arguments = ["--text", "국민의힘과 업무협약", "--title", "국민의힘", "--heads", "L1H1,l2h2", "--json"]
    _, out, _ = cli("extract", "--model", tiny_model, *arguments, *lists)
    assert json.loads(out) == [{"text": "국민의힘", "score": 1.0, "spans": [[0, 4]], "title_spans": [[0, 4]]}]


def test_offline_from_a_folder_with_an_empty_cache_and_no_noise(tiny_model, tmp_path):
    command = [sys.executable, "-m", "ko_samrank", "extract", "-", "--json", "--model", tiny_model]
    command += ["--analyzer", "my_analyzer:MyAnalyzer"]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path), "PYTHONIOENCODING": "ascii"}
    result = subprocess.run(
        command, input="\r\n반도체는".encode("cp949"), capture_output=True, env=environment, cwd=RESOURCES
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert [(phrase["text"], phrase["spans"]) for phrase in json.loads(result.stdout)] == [("반도체", [[2, 5]])]


def test_an_uncached_model_offline_is_one_line(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    command = [sys.executable, "-m", "ko_samrank", "extract", "--text", "반도체", "--analyzer", "mecab"]
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "copied model folder" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["extract", "absent.txt"], "absent.txt cannot be read"),
        (["extract", "a.txt", "--text", "가"], "not both"),
        (["extract", "--text", "가", "--heads", "3,11"], "like L3H11"),
        (["extract", "--text", "가", "--top-k", "many"], "--top-k"),
        (["extract", "--text", "가", "--analyzer", "absent:make"], "No module named 'absent'"),
        (["extract", "--text", "가", "--stopwords", "absent.txt"], "absent.txt"),
        (["extract", "--colour"], "ko-samrank extract --help"),
        (["evaluate", "absent.csv"], "no file absent.csv"),
        (["evaluate", LABELLED, "--label-field", "answers"], "--label-field"),
        (["search", LABELLED, "-o", "absent/profile.json"], "does not exist"),
        (["search", LABELLED, "-o", LABELLED], "also an input"),
        (["search", LABELLED, "-o", "p.json", "--scorer", "best"], "auto, head, ensemble, ranker"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(cli, arguments, message):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_search_then_evaluate(cli, tiny_model, tmp_path):
    profile, report = tmp_path / "acme.json", tmp_path / "report.html"
    status, out, _ = cli("search", LABELLED, "-o", profile, "--report", report, "--model", tiny_model)
    assert status == 0
    assert "TF-IDF" in out
    assert "Head search report" in report.read_text(encoding="utf-8")
    result = json.loads(cli("evaluate", LABELLED, "--profile", profile, "--json")[1])
    assert result["documents"] == 20
    assert f"{100 * result['f1']['5']:.1f}" in cli("evaluate", LABELLED, "--profile", profile)[1]
