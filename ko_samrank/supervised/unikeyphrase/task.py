"""UniKeyphrase's labels, first weights and validation."""

from collections.abc import Sequence

import torch
from torch import nn
from transformers import AutoModelForMaskedLM

from ko_samrank.analyzers.protocol import Analyzer
from ko_samrank.attention.files import load_pretrained
from ko_samrank.documents import Document
from ko_samrank.errors import DocumentError, KoSamrankError
from ko_samrank.formats.records import Record
from ko_samrank.supervised.encoder import Encoder
from ko_samrank.supervised.task import Labelled
from ko_samrank.supervised.unikeyphrase.extractor import UniKeyphrase
from ko_samrank.supervised.unikeyphrase.inputs import Example, examples_of
from ko_samrank.supervised.unikeyphrase.network import UniKeyphraseNetwork, UniKeyphraseSettings
from ko_samrank.text.keys import phrase_key
from ko_samrank.tuning.metrics import Gold
from ko_samrank.tuning.presence import present_labels


class UniKeyphraseTask:
    kind = UniKeyphraseNetwork.kind
    measure = "F1@M"

    def __init__(self, settings: UniKeyphraseSettings, analyzer: Analyzer) -> None:
        self.settings, self._analyzer = settings, analyzer

    def read_labels(self, document: Document, record: Record) -> Sequence[str] | None:
        if not Gold.of(document).keys:
            return None
        if not phrase_key(document.title + document.text):
            raise DocumentError("there are labels, but no text.")
        return document.keyphrases

    def check_learnable(self, labelled: Sequence[Labelled]) -> None:
        if not any(present_labels(each.document) for each in labelled):
            raise KoSamrankError(
                f"None of the labels occurs in its document (the first is {labelled[0].labels[0][:60]!r}): "
                "check --label-field, and how the labels are separated."
            )

    def build(self, encoder: Encoder, model: str) -> UniKeyphraseNetwork:
        window = min(self.settings.window, encoder.max_tokens)
        network = UniKeyphraseNetwork(encoder, self.settings.model_copy(update={"window": window}))
        _start_from_language_model(network, model)
        return network

    def examples(self, network: UniKeyphraseNetwork, labelled: Labelled) -> list[Example]:
        return examples_of(labelled.document, network.encoder, network.settings.window)

    def validate(self, network: UniKeyphraseNetwork, labelled: Sequence[Labelled]) -> float:
        """Over present and absent labels together."""
        documents = [each.document for each in labelled]
        found = UniKeyphrase(network, self._analyzer).extract_many(documents, top_k=None)
        pairs = zip(map(Gold.of, documents), found, strict=True)
        return sum(gold.f1([each.text for each in phrases], None) for gold, phrases in pairs) / len(documents)


@torch.no_grad()
def _start_from_language_model(network: UniKeyphraseNetwork, name: str) -> None:
    """Take the mask's vector, and the head that predicts masked words if the model was saved with one."""
    if (mask_id := network.encoder.tokenizer.mask_id) is not None:
        network.mask.copy_(network.encoder.words[mask_id])
    model, report = load_pretrained(AutoModelForMaskedLM.from_pretrained, name, output_loading_info=True)
    if report["missing_keys"]:
        return
    # Families name the head's parts differently, but each has one dense layer and one norm before the vocabulary.
    others = {*model.base_model.modules(), model.get_output_embeddings()}
    head = {type(module): module for module in model.modules() if module not in others}
    network.word_dense.load_state_dict(head[nn.Linear].state_dict())
    network.word_norm.load_state_dict(head[nn.LayerNorm].state_dict())
    network.word_bias.copy_(model.get_output_embeddings().bias)
