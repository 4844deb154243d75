import json
import math
import pickle

import numpy as np
import pytest
import torch
from files import OUTPUT_SUFFIXES, load, phrase_texts, save
from helpers import ARTICLE, assert_same_phrases, letter_tokenizer, save_tiny_model
from trained import assert_format_opens, train
from transformers import AutoConfig, AutoModelForMaskedLM

from ko_samrank import Document, Keyphrase, KoSamrankError, evaluate
from ko_samrank.candidates.lexicon import Lexicon
from ko_samrank.supervised import UniKeyphrase
from ko_samrank.supervised.encoder import Encoder, Sight
from ko_samrank.supervised.unikeyphrase.decoding import Written, beam_search, tag_chances
from ko_samrank.supervised.unikeyphrase.inputs import Example, examples_of
from ko_samrank.supervised.unikeyphrase.network import (
    MASK,
    UniKeyphraseNetwork,
    UniKeyphraseSettings,
    bag_of_words_error,
    constraint_weight,
)
from ko_samrank.supervised.unikeyphrase.phrases import absent_phrases, present_phrases
from ko_samrank.supervised.unikeyphrase.task import UniKeyphraseTask
from ko_samrank.text.page import Page
from ko_samrank.tuning.presence import label_spans, present_labels

RECORDS = [
    {"text": "반도체 수출이 크게 늘었다.", "keyphrases": ["반도체수출", "경제", "무역"]},
    {"text": "어제 축구를 보았다.", "keyphrases": ["축구", "운동"]},
    {"text": "오늘은 국밥을 먹었다.", "keyphrases": ["국밥"]},
]
TEXTS = [record["text"] for record in RECORDS]


def settings(relation_layers=2, bag_of_words=True):
    return UniKeyphraseSettings(relation_layers=relation_layers, bag_of_words=bag_of_words, analyzer="kiwi", window=64)


def network_of(model, **options):
    torch.manual_seed(0)
    return UniKeyphraseNetwork(Encoder(str(model)), settings(**options)).eval().requires_grad_(False)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The checkpoint's folder, and the network that was saved to it."""
    folder, networks, build = tmp_path_factory.mktemp("unikeyphrase"), [], UniKeyphraseTask.build
    model = save_tiny_model(folder / "model", "bert", initializer_range=0.1, hidden_dropout_prob=0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(UniKeyphraseTask, "build", lambda *arguments: networks.append(build(*arguments)) or networks[0])
        return train("unikeyphrase", RECORDS * 400, model, folder, "--epochs", 1, "--window", 64), networks[0]


@pytest.mark.parametrize("family", ["bert", "distilbert", "electra", "xlm-roberta"])
@pytest.mark.parametrize("relation_layers", [0, 2])
def test_a_target_token_changes_nothing_before_it(family, relation_layers, tmp_path):
    network = network_of(save_tiny_model(tmp_path, family), relation_layers=relation_layers)
    document, longer = [0, 10, 11, 12, 2], Example(list(range(20, 40)), [], [2])
    one, other = (network.read_with_targets([Example(document, [], [50, word, 52, 2]), longer]) for word in (51, 99))
    for before, after in zip(one, other, strict=True):
        changed = (before[0, :13] != after[0, :13]).any(1).tolist()
        # The document; the target; then its masks, of which the second predicts the token that changed.
        assert changed == [False] * 5 + [False, True, True, True] + [False, False, True, True]


@pytest.mark.parametrize("family", ["bert", "distilbert", "xlm-roberta"])
def test_beam_search_gives_the_chances_that_training_sees(family, tmp_path):
    network = network_of(save_tiny_model(tmp_path, family))
    windows, memory = [[0, 10, 11, 12, 2], [0, *range(20, 40), 2]], {}
    tags = tag_chances(network, windows, memory)
    for window, chances, written in zip(windows, tags, beam_search(network, windows, memory), strict=True):
        target = [*written.ids, 2]
        present, absent = network.read_with_targets([Example(window, [], target)])
        expected = network.word_logits(absent[0, -len(target) :]).log_softmax(1)[range(len(target)), target]
        assert len(target) > 3
        assert written.log_chances == pytest.approx(expected.tolist(), abs=2e-2)
        torch.testing.assert_close(
            chances, network.tagger(present[0, 1 : len(window) - 1]).softmax(1), atol=1e-3, rtol=0
        )


def test_it_learns_to_write_phrases_that_its_text_lacks(trained):
    found = UniKeyphrase.load(trained[0]).extract_many(TEXTS)
    assert [{(each.text, each.spans, each.absent) for each in phrases} for phrases in found] == [
        {("반도체 수출", ((0, 6),), False), ("경제", (), True), ("무역", (), True)},
        {("축구", ((3, 5),), False), ("운동", (), True)},
        {("국밥", ((4, 6),), False)},
    ]


def test_saving_and_loading_keeps_the_output(trained, kiwi):
    folder, network = trained
    texts = [*TEXTS, ARTICLE]
    loaded = list(UniKeyphrase.load(folder).extract_many(texts, top_k=None))
    assert loaded == list(UniKeyphrase(network, kiwi).extract_many(texts, top_k=None))
    assert loaded == list(pickle.loads(pickle.dumps(UniKeyphrase.load(folder))).extract_many(texts, top_k=None))


def test_long_and_empty_documents_and_list_options(trained):
    extractor = UniKeyphrase.load(trained[0])
    long = "\n".join([TEXTS[1]] * 40)
    phrases, empty, marks, short = extractor.extract_many([long, "", " ... ", TEXTS[0]], top_k=None)
    spans = next(each.spans for each in phrases if each.text == "축구")
    assert spans[-1][0] > 0.9 * len(long)
    assert {long[start:end] for start, end in spans} == {"축구"}
    assert empty == marks == []
    assert_same_phrases(short[:2], extractor.extract(TEXTS[0], top_k=2))
    assert extractor.extract(TEXTS[0], min_score=short[1].score - 1e-4)[-1].text != short[0].text
    filtered = UniKeyphrase.load(trained[0], stopwords=["수출", "경제", "무"]).extract(TEXTS[0])
    assert [each.text for each in filtered] == ["무역"]
    with pytest.raises(KoSamrankError, match="diversity does not apply"):
        extractor.extract_many([], diversity=0.5)


def test_labels_are_found_whatever_the_spacing(tiny_model):
    document = Document(
        "인공 지능과 인공지능기술, ai", "AI", keyphrases=["인공지능", "지능 기술", "Ai", "뇌", "😀", "학습"]
    )
    [example] = examples_of(document, Encoder(tiny_model), 64)
    assert "".join(".BI"[tag] for tag in example.tags) == ".BIBIII.BIII...BI."
    assert letter_tokenizer(wraps=True).decode(example.target, skip_special_tokens=False) == "뇌 [CLS] 학습 [SEP]"


def test_where_a_label_does_not_occur():
    assert list(label_spans("모델 training, 인공. 지능\n인공\n지능", ["AI", "인공지능"])) == []
    text = "Neural networks, and a neural. Network of real-time tasks"
    assert list(label_spans(text, ["neural network", "real-time task", "time"])) == [(0, 15), (42, 57)]
    assert present_labels(Document(text, keyphrases=["task", "work", "real-tim task"]), stemmed=True) == [
        "task",
        "real-tim task",
    ]


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("반도체를", ["반도체"]),
        ("반도", ["반도체"]),
        ("는 반도체를", ["반도체"]),
        ("를", []),
        ("GPT-", ["GPT-4"]),
        ("4와", ["GPT-4"]),
    ],
)
def test_a_tagged_span_is_snapped_to_morphemes(tagged, expected, analyzer):
    text = "정부는 반도체를 사고 GPT-4와 비교했다"
    span = text.index(tagged), text.index(tagged) + len(tagged)
    phrases = present_phrases(Page.of(Document(text)), [(span, 0.5)], analyzer, Lexicon([]))
    assert [(each.text, text[slice(*each.spans[0])]) for each in phrases] == [(each, each) for each in expected]


def test_a_prefix_stays_with_its_noun(kiwi):
    page = Page.of(Document("정부는 비정규직 문제를 살폈다"))
    assert [each.text for each in present_phrases(page, [((5, 8), 0.5)], kiwi, Lexicon([]))] == ["비정규직"]


def test_written_phrases_are_tidied_and_never_present(tiny_model):
    encoder = Encoder(tiny_model)
    ids = [
        each for phrase in ("K-방역", "수출", "k 방역") for each in (*encoder.tokenizer.encode(phrase).ids.tolist(), 0)
    ]
    [phrase] = absent_phrases(Document(TEXTS[0]), Written(ids, [math.log(0.5)] * len(ids)), encoder)
    assert phrase == Keyphrase("K-방역", 0.5**4, absent=True)


def test_the_bag_of_words_constraint(tiny_model):
    example = Example([0, 5, 6, 2], [0, 1, 0, 0], [7])
    tags = torch.tensor([[1, 0, 0], [0.2, 0.8, 0], [0.4, 0, 0.6], [1, 0, 0]])
    words = torch.tensor([[0, 0, 0, 0, 0, 0.1, 0, 0.3, 0.6]])
    assert bag_of_words_error(example, tags, words) == pytest.approx(np.mean(np.square([0.1, 0.6, 0.7, 0.6])))
    assert [constraint_weight(0), constraint_weight(1)] == pytest.approx([0, 1])
    losses = []
    for bag_of_words, progress in [(False, 1), (True, 0), (True, 1)]:
        network = network_of(tiny_model, bag_of_words=bag_of_words)
        network.progress = progress
        losses.append(network([example, example._replace(target=[])]) + network([example._replace(target=[])]))
    assert losses[0] == losses[1] < losses[2]


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta"])
def test_it_starts_from_the_pretrained_word_predictor(family, kiwi, tmp_path):
    pretrained = AutoModelForMaskedLM.from_config(AutoConfig.from_pretrained(save_tiny_model(tmp_path, family))).eval()
    pretrained.save_pretrained(tmp_path)
    network = UniKeyphraseTask(settings(relation_layers=0), kiwi).build(Encoder(str(tmp_path)), str(tmp_path)).eval()
    ids = torch.tensor([[0, 10, 11, 2]])
    _, absent = network.read(ids, ids == MASK, torch.arange(4)[None], Sight(ids[None] >= 0))
    torch.testing.assert_close(network.word_logits(absent), pretrained(ids).logits, atol=1e-2, rtol=0)


def test_the_commands_take_a_checkpoint(trained, cli, tmp_path):
    checkpoint, source = ["--checkpoint", trained[0]], save(RECORDS, tmp_path / "in.jsonl")
    phrases = json.loads(cli("extract", "--text", TEXTS[1], "--json", *checkpoint)[1])
    assert {each["text"]: each.get("absent") for each in phrases} == {"축구": None, "운동": True}
    assert "absent" in cli("extract", "--text", TEXTS[1], *checkpoint)[1]
    result = json.loads(cli("evaluate", source, "--json", *checkpoint)[1])
    assert [(result[kind]["documents"], result[kind]["f1_at_m"]) for kind in ("present", "absent")] == [(3, 1), (2, 1)]
    for suffix in OUTPUT_SUFFIXES:
        arguments = ["tag", source, "-o", tmp_path / f"out{suffix}", "--keep-fields", "text", *checkpoint]
        assert cli(*arguments)[0] == cli(*arguments, "--resume")[0] == 0
        row = load(tmp_path / f"out{suffix}")[1]
        assert set(phrase_texts(row)) == {"축구", "운동"}
        assert isinstance(row["keyphrases"], str) or any(each.get("absent") for each in row["keyphrases"])
    error = cli("tag", source, "-o", tmp_path / "no.csv", "--keep-fields", "text", "--diversity", 1, *checkpoint)[2]
    assert ("diversity does not apply" in error, list(tmp_path.glob("no.csv*"))) == (True, [])
    assert "--heads does not apply" in cli("extract", "--text", "가", "--heads", "L1H1", *checkpoint)[2]
    assert "needs a bertsum" in cli("summarize", "--text", "가", *checkpoint)[2]


def test_present_and_absent_phrases_are_measured_apart():
    class Fixed:
        def extract_many(self, documents, top_k):
            absent = [Keyphrase(text, 1, absent=True) for text in ("경제", "문화", "예술")]
            return [[*absent, Keyphrase("반도체 수출", 1), Keyphrase("수출", 1)] for _ in documents]

    result = evaluate(Fixed(), [Document(**RECORDS[0]), Document(**RECORDS[2])])
    assert (result.present.f1_at_5, result.present.f1_at_m) == pytest.approx((2 / 6 / 2, 2 / 3 / 2))
    assert (result.absent.documents, result.absent.f1_at_5, result.absent.f1_at_m) == pytest.approx((1, 2 / 7, 2 / 5))


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([*RECORDS, {"text": "", "keyphrases": ["경제"]}], "in.jsonl:4: there are labels, but no text"),
        ([{"text": text} for text in TEXTS], "No document has labels"),
        ([{"text": text, "keyphrases": ["없는 말"]} for text in TEXTS], "None of the labels occurs"),
        (RECORDS[:1], "too few"),
    ],
)
def test_bad_data_is_refused_before_the_model_is_loaded(records, message, cli, tmp_path):
    source = save(records, tmp_path / "in.jsonl")
    assert message in cli("train", "unikeyphrase", source, "-o", tmp_path / "out", "--model", "./absent")[2]


def test_both_additions_can_be_switched_off(tiny_model, tmp_path):
    flags = ["--relation-layers", 0, "--no-bag-of-words", "--epochs", 1]
    network = UniKeyphrase.load(train("unikeyphrase", RECORDS, tiny_model, tmp_path, *flags))._network
    assert (len(network.relations), network.settings.bag_of_words) == (0, False)


def stored_output(folder):
    network, windows, memory = UniKeyphrase.load(folder)._network.requires_grad_(False), [[0, 300, 900, 2]], {}
    [chances] = tag_chances(network, windows, memory)
    [written] = beam_search(network, windows, memory)
    return [*chances.flatten().tolist(), written.ids[0], written.log_chances[0]]


def test_version_1_checkpoints_open(tmp_path):
    assert_format_opens("checkpoint_v1_unikeyphrase", tmp_path, stored_output)
