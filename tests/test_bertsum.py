import json
import shutil
import subprocess
import sys

import pytest
import torch
from files import load, save
from helpers import save_tiny_model
from trained import assert_format_opens, train

from ko_samrank import Document, KoSamrankError, evaluate
from ko_samrank.supervised import BertSum
from ko_samrank.supervised.bertsum.inputs import passages_of
from ko_samrank.supervised.bertsum.network import BertSumNetwork
from ko_samrank.supervised.bertsum.oracle import greedy_sentences
from ko_samrank.supervised.bertsum.task import BertSumTask
from ko_samrank.supervised.encoder import Encoder
from ko_samrank.text.page import Page
from ko_samrank.text.sentences import sentence_spans

KEY = "수출이 늘었다."
OTHERS = ["날씨가 맑았다.", "축구를 보았다.", "국밥을 먹었다.", "기차는 떠났다."]
# The key sentence takes each place in turn, so only its words give it away.
RECORDS = [{"text": " ".join([*OTHERS[:at], KEY, *OTHERS[at:]]), "summary": KEY} for at in range(5)]


@pytest.fixture(scope="module")
def checkpoint(tiny_model, tmp_path_factory):
    return train("bertsum", RECORDS, tiny_model, tmp_path_factory.mktemp("bertsum"), "--epochs", 1)


@pytest.mark.parametrize(("head", "family"), [("linear", "bert"), ("lstm", "distilbert"), ("transformer", "roberta")])
def test_it_fits_a_few_documents_and_loads_as_it_was_saved(head, family, tmp_path, monkeypatch):
    networks, build = [], BertSumTask.build
    monkeypatch.setattr(BertSumTask, "build", lambda *arguments: networks.append(build(*arguments)) or networks[0])
    model = save_tiny_model(
        tmp_path / "model", family, type_vocab_size=1 if family == "roberta" else 2, initializer_range=0.05
    )
    folder = train("bertsum", RECORDS * 100, model, tmp_path, "--head", head, "--window", 32, "--epochs", 1)
    shutil.rmtree(model)
    texts = [record["text"] for record in RECORDS]
    loaded = list(BertSum.load(folder).summarize_many(texts, sentences=1))
    assert [(each.text, each.score > 0.5) for [each] in loaded] == [(KEY, True)] * 5
    assert loaded == list(BertSum(networks[0]).summarize_many(texts, sentences=1))
    assert {path.suffix for path in folder.rglob("*.*")} == {".json", ".safetensors"}


def test_every_sentence_gets_its_cls_and_its_segment(tiny_model):
    page = Page.of(Document(" ".join(OTHERS * 10) + " " + "가" * 99, title="제목"))
    passages = passages_of(page, sentence_spans(page.body.text), Encoder(tiny_model), 32)
    windows = [window for passage in passages for window in passage.windows]
    assert [index for passage in passages for index in passage.sentences] == list(range(41))
    assert [each.ids[start] for each in windows for start in each.sentence_starts] == [0] * 41
    assert [each.segments[start] for each in windows for start in each.sentence_starts] == [0, 1] * 20 + [0]
    assert (len(passages), max(len(each.ids) for each in windows)) == (2, 32)
    assert len({tuple(each.ids[:4]) for each in windows}) == 1


def test_a_long_sentence_scores_less_than_its_probability(checkpoint):
    summarizer = BertSum.load(checkpoint)
    for weight in summarizer._network.output.parameters():
        weight.data.zero_()
    assert [each.score for each in summarizer.summarize(f"{KEY} {'가' * 160}")] == [0.5, 0.25]


def test_greedy_labels_stop_when_rouge_stops_rising():
    sentences = [list(each) for each in ("xyz", "abc", "abcq", "de", "z")]
    assert greedy_sentences(list("abcde"), sentences) == [1, 3]
    assert greedy_sentences(list("abcde"), sentences, most=1) == [1]
    assert greedy_sentences(list("k"), sentences) == []


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ({"sentence_indices": [0, 3]}, [0, 3]),
        ({"sentence_indices": "0; 3"}, [0, 3]),
        ({"sentence_indices": 0}, [0]),
        ({" Sentence Indices": "1.0"}, [1]),
        ({"sentence_indices": [1], "sentences": [KEY, " ".join(OTHERS[:2])]}, [1, 2]),
    ],
)
def test_sentence_indices_are_labels(labels, expected, tiny_model, tmp_path, monkeypatch):
    seen, forward = [], BertSumNetwork.forward
    monkeypatch.setattr(BertSumNetwork, "forward", lambda self, batch: seen.extend(batch) or forward(self, batch))
    train("bertsum", [{"text": RECORDS[0]["text"], **labels}], tiny_model, tmp_path, "--epochs", 1)
    assert [index for index, is_chosen in enumerate(seen[0].is_chosen) if is_chosen] == expected


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": KEY}, "no summary"),
        ({"text": " ", "summary": KEY}, "no sentence"),
        ({"text": "1 2", "summary": KEY}, "no sentence"),
        ({"text": KEY, "sentence_indices": [1]}, "from 0 to 0"),
        ({"text": KEY, "sentence_indices": [True]}, "holds True"),
        ({"text": KEY, "sentence_indices": "first"}, "holds 'first'"),
        ({"text": KEY, "sentence_indices": [0], "sentences": ["없는 말"]}, "not in the text"),
        ({"text": [KEY], "summary": KEY}, "not text"),
    ],
)
def test_bad_data_is_refused_with_its_line_before_the_model_is_loaded(record, message, cli, tmp_path):
    source = save([*RECORDS[:2], record], tmp_path / "in.jsonl")
    status, _, error = cli("train", "bertsum", source, "-o", tmp_path / "out", "--model", "./absent")
    assert (status, message in error, "in.jsonl:3:" in error, (tmp_path / "out").exists()) == (2, True, True, False), (
        error
    )


def test_a_stopped_run_resumes_to_the_same_weights(tiny_model, cli, tmp_path, monkeypatch):
    source = save(RECORDS, tmp_path / "in.jsonl")
    arguments = ["train", "bertsum", source, "--model", tiny_model, "--batch-size", 2, "--seed", 3, "-o"]
    steps, forward = [], BertSumNetwork.forward

    def stopping_once(network, batch):
        steps.append(1)
        if len(steps) == 4:
            raise KeyboardInterrupt
        return forward(network, batch)

    def rising(task, network, labelled):
        return network.progress

    monkeypatch.setattr(BertSumNetwork, "forward", stopping_once)
    monkeypatch.setattr(BertSumTask, "validate", rising)
    out = tmp_path / "out"
    assert cli(*arguments, out)[0] == 130
    (out / "unfinished" / "checkpoint-4").mkdir()  # as a kill in the middle of a save leaves it
    assert "--resume" in cli(*arguments, out)[2]
    assert "other settings (epochs)" in cli(*arguments, out, "--resume", "--epochs", 9)[2]
    assert cli(*arguments, out, "--resume")[0] == 0
    assert len(steps) == 4 + 4
    assert cli(*arguments, tmp_path / "whole")[0] == 0
    for name in ("heads.safetensors", "encoder/model.safetensors"):
        assert (out / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert "is finished" in cli(*arguments, out, "--resume")[2]
    assert "other settings (head)" in cli(*arguments, out, "--resume", "--head", "lstm")[2]
    assert "--overwrite" in cli(*arguments, out)[2]
    assert len({path.stat().st_mode for path in out.rglob("*.*")}) == 1
    (tmp_path / "checkpoint.json").write_text('{"epoch": 3}')
    assert "something else" in cli(*arguments, tmp_path, "--overwrite")[2]


def test_the_step_that_validates_best_is_kept(tiny_model, tmp_path, monkeypatch):
    weights = []

    def best_in_the_middle(task, network, labelled):
        weights.append(network.output.weight.clone())
        return [0.1, 0.9, 0.2, 0.3][len(weights) - 1]

    monkeypatch.setattr(BertSumTask, "validate", best_in_the_middle)
    kept = BertSum.load(train("bertsum", RECORDS, tiny_model, tmp_path, "--epochs", 4))._network.output.weight
    assert [torch.equal(kept, each) for each in weights] == [False, True, False, False]


def test_the_commands_take_a_checkpoint(checkpoint, tiny_model, cli, tmp_path):
    source, text = save(RECORDS, tmp_path / "in.jsonl"), RECORDS[0]["text"]
    summarizer = BertSum.load(checkpoint)
    expected = [each.to_dict() for each in summarizer.summarize(text)]
    assert json.loads(cli("summarize", "--text", text, "--checkpoint", checkpoint, "--json")[1]) == expected
    measured = evaluate(summarizer, [Document(**record) for record in RECORDS]).summaries.rouge
    assert (
        json.loads(cli("evaluate", source, "--checkpoint", checkpoint, "--json")[1])["summaries"]["rouge"] == measured
    )
    tag = ["tag", source, "-o", tmp_path / "out.jsonl", "--checkpoint", checkpoint, "--model", tiny_model]
    assert "add --sentences" in cli(*tag)[2]
    assert cli(*tag, "--sentences", 3, "--workers", 2)[0] == 0
    assert [each["span"] for each in load(tmp_path / "out.jsonl")[0]["sentences"]] == [
        each["span"] for each in expected
    ]
    assert (
        "--profile does not apply"
        in cli("summarize", "--text", text, "--checkpoint", checkpoint, "--profile", "news")[2]
    )
    assert summarizer.summarize("") == []


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("checkpoint.json", lambda content: content[:20], "damaged"),
        ("checkpoint.json", lambda content: content.replace(b'version": 1', b'version": 2'), "newer release"),
        ("checkpoint.json", lambda content: content.replace(b'"transformer"', b'"gru"'), "settings.head"),
        ("checkpoint.json", lambda content: content.replace(b'"transformer"', b'"lstm"'), "does not belong"),
        ("checkpoint.json", lambda content: content.replace(b'"bertsum"', b'"other"'), "needs a bertsum"),
        ("heads.safetensors", lambda content: content[:-9], "damaged"),
        ("encoder/model.safetensors", lambda content: content[:-9], "cannot be loaded"),
    ],
)
def test_a_damaged_checkpoint_is_refused(name, change, message, checkpoint, tmp_path):
    folder = shutil.copytree(checkpoint, tmp_path / "copy")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(KoSamrankError, match=message):
        BertSum.load(folder)


@pytest.mark.parametrize("head", ["linear", "lstm", "transformer"])
def test_version_1_checkpoints_open(head, tmp_path):
    def scores(folder):
        return [each.score for each in BertSum.load(folder).summarize(RECORDS[2]["text"] * 2, "수출 증가", sentences=5)]

    assert_format_opens(f"checkpoint_v1_bertsum_{head}", tmp_path, scores)


def test_a_decoder_is_refused(cli, tmp_path):
    source, model = save(RECORDS, tmp_path / "in.jsonl"), save_tiny_model(tmp_path / "model", "gpt2")
    assert "cannot be trained" in cli("train", "bertsum", source, "-o", tmp_path / "out", "--model", model)[2]


def test_extraction_imports_no_training_code(tiny_model):
    command = ["summarize", "--text", KEY, "--model", tiny_model]
    code = f"import sys, ko_samrank.cli as c; c.run({command}); c.run({['extract', *command[1:]]}); print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert KEY in output
    assert not {"ko_samrank.supervised", "accelerate", "transformers.trainer"} & set(output.split())
