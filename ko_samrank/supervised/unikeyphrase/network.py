"""The encoder under a prefix-LM mask, the relation layers, and the two outputs."""

import math
from collections.abc import Sequence

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from ko_samrank.supervised.checkpoint import Network, Settings
from ko_samrank.supervised.encoder import Encoder, Sight
from ko_samrank.supervised.unikeyphrase.inputs import Example, Tag

# Stands for the mask among token ids. Its vector is learnt, so a vocabulary needs no such token.
MASK = -1
_KEYPHRASE_TAG_WEIGHT = 5.0


class UniKeyphraseSettings(Settings):
    relation_layers: int = Field(ge=0, le=12)
    bag_of_words: bool
    analyzer: str
    window: int = Field(ge=64)


class _Side(nn.Module):
    """What a relation layer keeps for one of the two tasks."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dense, self.own_norm, self.joint_norm = nn.Linear(width, width), nn.LayerNorm(width), nn.LayerNorm(width)
        # Small, so that the pretrained vectors come through at first.
        nn.init.normal_(self.dense.weight, std=0.1 * width**-0.5)

    def refine(self, hidden: Tensor) -> Tensor:
        refined: Tensor = self.own_norm(hidden + self.dense(hidden).relu())
        return refined[:, None]

    def join(self, hidden: Tensor, own: Tensor, other: Tensor, sight: Sight) -> Tensor:
        # The co-attention has the encoder's mask, or the target would leak through it.
        joined: Tensor = self.joint_norm(hidden + sight.attend(self, own, other, other, scale=1.0)[:, 0])
        return joined


class _RelationLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.present, self.absent = _Side(width), _Side(width)

    def forward(self, present: Tensor, absent: Tensor, sight: Sight) -> tuple[Tensor, Tensor]:
        of_present, of_absent = self.present.refine(present), self.absent.refine(absent)
        return (
            self.present.join(present, of_present, of_absent, sight),
            self.absent.join(absent, of_absent, of_present, sight),
        )


class UniKeyphraseNetwork(Network):
    kind = "unikeyphrase"
    settings: UniKeyphraseSettings

    def __init__(self, encoder: Encoder, settings: UniKeyphraseSettings) -> None:
        super().__init__()
        self.encoder, self.settings = encoder, settings
        vocabulary, word_width = encoder.words.shape
        self.mask = nn.Parameter(torch.zeros(word_width))
        self.relations = nn.ModuleList(_RelationLayer(encoder.width) for _ in range(settings.relation_layers))
        self.tagger = nn.Linear(encoder.width, len(Tag))
        self.word_dense, self.word_norm = nn.Linear(encoder.width, word_width), nn.LayerNorm(word_width)
        self.word_bias = nn.Parameter(torch.zeros(vocabulary))

    def read(self, ids: Tensor, is_target: Tensor, positions: Tensor, sight: Sight) -> tuple[Tensor, Tensor]:
        """Each token's vector for the tagger, and for the vocabulary."""
        vectors = torch.where((ids == MASK)[..., None], self.mask, self.encoder.words[ids])
        present = absent = self.encoder(vectors, is_target.long(), positions, sight)
        for layer in self.relations:
            present, absent = layer(present, absent, sight)
        return present, absent

    def word_logits(self, absent: Tensor) -> Tensor:
        hidden = self.word_norm(functional.gelu(self.word_dense(absent)))
        return functional.linear(hidden, self.encoder.words, self.word_bias).float()

    def read_with_targets(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """A row is the document, its target, and then a mask for each target token, at that token's position.

        A mask sees the target to its left, just as in decoding, so that one pass trains every step.
        """
        rows = [[*each.ids, *each.target, *[MASK] * len(each.target)] for each in examples]
        ids, is_real = self.encoder.padded(rows), self.encoder.is_real(rows)
        ranges = [(range(len(each.ids)), range(len(each.ids), len(each.ids) + len(each.target))) for each in examples]
        positions = self.encoder.padded([[*document, *target, *target] for document, target in ranges])
        is_target = positions >= ids.new_tensor([len(each.ids) for each in examples])[:, None]
        is_to_the_left = positions[:, None] < positions[:, :, None]
        allowed = (is_real & (ids != MASK))[:, None] & (~is_target[:, None] | is_to_the_left)
        allowed |= torch.eye(ids.shape[1], dtype=torch.bool, device=ids.device)
        return self.read(ids, is_target, positions, Sight(allowed))

    def forward(self, examples: Sequence[Example]) -> Tensor:
        batches = self.encoder.batches([len(each.ids) + 2 * len(each.target) for each in examples])
        in_batches = [[examples[index] for index in batch] for batch in batches]
        examples = [each for batch in in_batches for each in batch]
        documents, masks = [], []
        for batch in in_batches:
            for each, present, absent in zip(batch, *self.read_with_targets(batch), strict=True):
                documents.append(present[: len(each.ids)])
                masks.append(absent[len(each.ids) + len(each.target) :][: len(each.target)])

        tag_logits = self.tagger(torch.cat(documents)).float()
        tags = torch.tensor([tag for each in examples for tag in each.tags], device=tag_logits.device)
        tag_weights = tag_logits.new_tensor([1, _KEYPHRASE_TAG_WEIGHT, _KEYPHRASE_TAG_WEIGHT])
        loss = functional.cross_entropy(tag_logits, tags, tag_weights)
        word_logits = self.word_logits(torch.cat(masks))
        if len(word_logits):
            words = tags.new_tensor([word for each in examples for word in each.target])
            loss = loss + functional.cross_entropy(word_logits, words)
        if self.settings.bag_of_words:
            chances = (
                tag_logits.softmax(1).split(list(map(len, documents))),
                word_logits.softmax(1).split(list(map(len, masks))),
            )
            errors = list(map(bag_of_words_error, examples, *chances))
            loss = loss + constraint_weight(self.progress) * torch.stack(errors).mean()
        return loss


def constraint_weight(progress: float) -> float:
    """From 0 to 1: early predictions are too poor to be worth counting."""
    return math.log((math.e - 1) * progress + 1)


def bag_of_words_error(example: Example, tag_chances: Tensor, word_chances: Tensor) -> Tensor:
    """The mean squared error of the predicted counts, over the words in the labels or in the prediction."""
    ids, tags, target = (torch.tensor(part, dtype=torch.long, device=tag_chances.device) for part in example)
    top_chances, top_tags = tag_chances.max(1)
    is_tagged = top_tags != Tag.OUTSIDE
    labelled = torch.cat([ids[tags != Tag.OUTSIDE], target])
    words = torch.cat([labelled, ids[is_tagged], word_chances.argmax(1)]).unique()
    predicted = word_chances.sum(0).index_add(0, ids[is_tagged], top_chances[is_tagged])[words]
    errors = predicted - labelled.bincount(minlength=word_chances.shape[1])[words]
    return errors.square().sum() / max(len(words), 1)
