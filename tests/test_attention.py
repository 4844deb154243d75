import json
import re
import shutil

import numpy as np
import pytest
import torch
from helpers import ARTICLE, DECODERS, FAMILIES, assert_same_phrases, find, save_tiny_model
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel

from ko_samrank import Extractor, KoSamrankError
from ko_samrank.attention.fingerprint import fingerprint
from ko_samrank.attention.model import AttentionModel
from ko_samrank.attention.network import TransformersNetwork
from ko_samrank.attention.reader import AttentionReader
from ko_samrank.attention.reduction import samrank_scores
from ko_samrank.attention.tokenizer import Tokens, load_tokenizer
from ko_samrank.attention.windows import cut_windows
from ko_samrank.heads import Head, heads_of_layers


def eager_maps(folder, ids):
    network = AutoModel.from_pretrained(folder, attn_implementation="eager").eval()
    with torch.no_grad():
        return torch.cat(network(torch.as_tensor(ids)[None], output_attentions=True).attentions)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("lengths", [[17], [17, 17], [17, 9, 12]], ids=["alone", "unpadded", "padded"])
def test_maps_equal_transformers_eager_maps(family, lengths, tmp_path):
    model = AttentionModel(str(save_tiny_model(tmp_path, family)), precision="float32")
    heads = [Head(1, 2), Head(3, 1), Head(3, 4)]
    model.prepare(heads)
    windows = [np.random.default_rng(row).integers(5, 200, length) for row, length in enumerate(lengths)]
    seen = [[] for _ in windows]
    model.visit_maps(windows, lambda row, _, maps: seen[row].append(maps))
    assert model.is_decoder == (family in DECODERS)
    for window, maps in zip(windows, seen, strict=True):
        expected = eager_maps(tmp_path, window)
        torch.testing.assert_close(torch.cat(maps), expected[[0, 2, 2], [1, 0, 3]], atol=2e-5, rtol=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_extracts_from_text_longer_than_its_window(family, tmp_path):
    extractor = Extractor(model=save_tiny_model(tmp_path, family), heads=[(2, 1)])
    scores = {phrase.text: phrase.score for phrase in extractor.extract(ARTICLE, top_k=None)}
    assert scores["주민 설명회"] > 0
    assert max(scores.values()) == 1


def test_the_pass_ends_at_the_deepest_head(tmp_path):
    model = AttentionModel(str(save_tiny_model(tmp_path, "gpt2")))
    ran = []
    for number, layer in enumerate(model._backbone.module.h, 1):
        layer.mlp.register_forward_hook(lambda *_, number=number: ran.append(number))
    model.prepare([Head(3, 1)])
    model.visit_maps([np.arange(5, 15)], lambda *_: None)
    assert ran == [1, 2]


def test_weights_beyond_the_last_queries_and_keys_are_not_used(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    weights = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
    for name, tensor in weights.items():
        if re.search(r"layer\.(3|2\.(?!attention.self.(query|key)))", name):
            tensor.fill_(torch.nan)
    save_file(weights, folder / "model.safetensors")
    whole, cut = (Extractor(model=model, heads=[(3, 2)]).extract(ARTICLE) for model in (tiny_model, folder))
    assert cut == whole


def test_a_bert_in_another_file_format_is_the_same_model(tiny_model, tiny, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    assert Extractor(tiny.profile, model=folder, precision="float32").extract(ARTICLE) == tiny.extract(ARTICLE)


def test_both_ways_of_running_a_bert_give_one_fingerprint(tiny_model):
    model = AttentionModel(tiny_model)
    assert fingerprint(TransformersNetwork(tiny_model), model.tokenizer) == model.fingerprint


def test_batches_shrink_when_the_device_runs_out_of_memory(tiny_model, tiny, monkeypatch):
    visit_maps, room, refusals = AttentionModel.visit_maps, 300, []

    def on_a_small_device(model, windows, visit):
        if sum(map(len, windows)) > room:
            refusals.append(len(windows))
            raise torch.OutOfMemoryError
        visit_maps(model, windows, visit)

    expected = tiny.extract(ARTICLE * 4)
    extractor = Extractor(model=tiny_model, precision="float32")
    monkeypatch.setattr(AttentionModel, "visit_maps", on_a_small_device)
    assert_same_phrases(extractor.extract(ARTICLE * 4), expected)
    assert refusals
    refusals.clear()
    extractor.extract(ARTICLE * 4)
    assert not refusals
    room = 10
    with pytest.raises(KoSamrankError, match="no memory left for one window"):
        extractor.extract(ARTICLE)


def test_the_papers_worked_example():
    maps = torch.tensor([[[0.5, 0.25, 0.25], [0.2, 0.6, 0.2], [0.1, 0.3, 0.6]]])
    received, proportional = samrank_scores(maps, sink=-1)
    assert received[0].tolist() == pytest.approx([0.8, 1.15, 0])
    assert proportional[0].tolist() == pytest.approx([0.8424, 0.7717, 0.3859], abs=1e-4)


@pytest.mark.parametrize("family", ["bert", "gpt2"])
def test_readings_equal_their_definitions(family, tmp_path, kiwi):
    model = AttentionModel(str(save_tiny_model(tmp_path, family)), precision="float32")
    text = "올해는 반도체 수출이 늘고 반도체 수출"
    found = find(kiwi, text)
    [readings] = AttentionReader(model, heads_of_layers([1, 2], 4), window=512).read([found])
    tokenizer = model.tokenizer
    a = eager_maps(tmp_path, [*tokenizer.prefix, *tokenizer.encode(text).ids, *tokenizer.suffix])[1, 2].numpy()
    sink, shift = (0, 0) if family == "gpt2" else (len(a) - 1, 1)
    g = a.sum(axis=0)
    p = sum(a[:, j] / g[j] for j in range(len(a)) if j != sink)
    g[sink] = 0

    def edge(token):
        return a[token - 1, token] + a[token, token - 1] if token < len(a) else 0

    expected = [
        [
            g[s:e].mean(),
            p[s:e].mean(),
            a[-1 if family == "gpt2" else 0, s:e].mean(),
            a[s:e, sorted({0, sink})].sum(axis=1).mean(),
            a[s:e, s:e].sum(axis=1).mean(),
            edge(s),
            edge(e),
        ]
        for s, e in [(3 + shift, 8 + shift), (11 + shift, 16 + shift)]
    ]
    got = readings.values[found.texts.index("반도체 수출"), readings.heads.index((2, 3))]
    assert got == pytest.approx(np.mean(expected, axis=0), abs=1e-5)


def test_windows_are_equal_and_share_a_phrase_on_their_edge():
    tokens = Tokens(np.arange(10, 20), np.arange(10), np.arange(1, 11))
    first, second = cut_windows(tokens, np.array([0, 4]), np.array([2, 7]), 9, [0], [2])
    assert (first.ids.tolist(), second.ids.tolist()) == ([0, 10, 11, 12, 13, 14, 2], [0, 15, 16, 17, 18, 19, 2])
    assert (first.starts.tolist(), first.ends.tolist(), first.holds_end.tolist()) == ([1, 5], [3, 6], [True, False])
    assert (second.occurrences.tolist(), second.starts.tolist(), second.ends.tolist()) == ([1], [1], [3])


def test_roberta_has_two_positions_less(tmp_path):
    assert AttentionModel(str(save_tiny_model(tmp_path, "roberta"))).max_tokens == 128


def test_a_literal_special_token_is_ordinary_text(tiny_model, general):
    for tokenizer in (load_tokenizer(tiny_model, needs_special_tokens=True), general._reader.model.tokenizer):
        ids = tokenizer.encode("반도체 [SEP] [CLS][PAD] </s> <s><pad> 시장").ids
        assert not {0, 1, 2} & set(ids.tolist())


@pytest.mark.parametrize("name", ["klue-bert-base", "kogpt2-base-v2"])
def test_korean_models_with_their_real_tokenizers(name, shared_data, tmp_path):
    for file in (shared_data / "tokenizers" / name).iterdir():
        shutil.copyfile(file, tmp_path / file.name)
    config = AutoConfig.from_pretrained(tmp_path)
    config.num_hidden_layers, config.num_attention_heads, config.hidden_size = 4, 2, 16
    AutoModel.from_config(config).save_pretrained(tmp_path)

    model = AttentionModel(str(tmp_path))
    text = "정부는 반도체 수출을 늘렸다"
    tokens = model.tokenizer.encode(text)
    pieces = [text[start:end].strip() for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert "반도체" in pieces
    assert "".join(pieces) == text.replace(" ", "")
    assert model.is_decoder == (name == "kogpt2-base-v2")
    long, short = Extractor(model=tmp_path).extract_many([ARTICLE * 3, text], top_k=None)
    assert len(long) > 50
    assert {phrase.text: phrase.spans for phrase in short}["반도체 수출"] == ((4, 10),)


def test_the_fingerprint_follows_content_not_name(tiny_model, tmp_path):
    original = AttentionModel(tiny_model).fingerprint
    copy = shutil.copytree(tiny_model, tmp_path / "copy")
    assert AttentionModel(str(copy), precision="bfloat16").fingerprint == original
    assert AttentionModel(str(save_tiny_model(tmp_path / "other", "bert", seed=1))).fingerprint != original


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "config.json").unlink(), "no config.json"),
        (lambda folder: (folder / "model.safetensors").unlink(), "cannot be loaded"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "cannot be loaded"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer"),
        (lambda folder: save_tiny_model(folder, "bert", vocab_size=100), "tokens but the model has 100"),
        (lambda folder: edit_config(folder, num_hidden_layers=5), "lack 16 tensors"),
        (lambda folder: edit_config(folder, is_encoder_decoder=True), "not a plain encoder or decoder"),
    ],
)
def test_a_damaged_model_folder_is_refused(damage, message, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    damage(folder)
    with pytest.raises(KoSamrankError, match=message):
        AttentionModel(str(folder))


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
