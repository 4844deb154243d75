"""Tagging a batch of windows, and writing their absent phrases by beam search.

The document never sees the target, so it is read once. Each step then adds two tokens a beam: its last word, and a
mask. All beams' tokens share one memory, in which a beam is allowed to see only its own ancestors.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ko_samrank.supervised.encoder import Memory, Sight
from ko_samrank.supervised.unikeyphrase.inputs import MOST_TARGET_TOKENS
from ko_samrank.supervised.unikeyphrase.network import MASK, UniKeyphraseNetwork

BEAMS = 4


class Written(NamedTuple):
    """A target without its closing token, and the log-probability of each token, that one included."""

    ids: list[int]
    log_chances: list[float]


def tag_chances(network: UniKeyphraseNetwork, windows: Sequence[Sequence[int]], memory: Memory) -> list[Tensor]:
    """[token, tag] for each window, without its special tokens. `memory` is filled for `beam_search`."""
    ids, is_real = network.encoder.padded(windows), network.encoder.is_real(windows)
    positions = torch.arange(ids.shape[1], device=ids.device)[None]
    present, _ = network.read(ids, torch.zeros_like(is_real), positions, Sight(is_real[:, None], memory))
    chances = network.tagger(present).softmax(2).cpu()
    return [row[1 : len(window) - 1] for row, window in zip(chances, windows, strict=True)]


def beam_search(network: UniKeyphraseNetwork, windows: Sequence[Sequence[int]], memory: Memory) -> list[Written]:
    """The ended target with the best mean log-probability; by the sum, the empty target would nearly always win."""
    encoder = network.encoder
    seen = encoder.is_real(windows)[:, None]
    lengths, rows = seen.sum(2), torch.arange(len(windows), device=seen.device)[:, None]
    written = torch.zeros(len(windows), 1, 0, dtype=torch.long, device=seen.device)
    log_chances = written.float()
    ended: list[list[Written]] = [[] for _ in windows]
    for step in range(MOST_TARGET_TOKENS):
        logits, seen = _next_logits(network, written, seen, lengths, memory)
        options = _allowed(network, logits.log_softmax(2), written)
        best = (log_chances.sum(2, keepdim=True) + options).flatten(1).topk(2 * BEAMS).indices
        parents, words = best // options.shape[2], best % options.shape[2]
        gained = torch.cat([log_chances[rows, parents], options[rows, parents, words][..., None]], dim=2)
        ends = words == encoder.closing_id
        for row, rank in ends[:, :BEAMS].nonzero().tolist():
            if len(ended[row]) < BEAMS:
                ended[row].append(Written(written[row, parents[row, rank]].tolist(), gained[row, rank].tolist()))
        if step + 1 == MOST_TARGET_TOKENS or all(len(each) == BEAMS for each in ended):
            break
        going = ends.int().argsort(dim=1, stable=True)[:, :BEAMS]
        parents, log_chances = parents[rows, going], gained[rows, going]
        written, seen = torch.cat([written[rows, parents], words[rows, going][..., None]], dim=2), seen[rows, parents]
    return [max(each, key=_mean_log_chance, default=Written([], [0.0])) for each in ended]


def _mean_log_chance(written: Written) -> float:
    return sum(written.log_chances) / len(written.log_chances)


def _next_logits(
    network: UniKeyphraseNetwork, written: Tensor, seen: Tensor, lengths: Tensor, memory: Memory
) -> tuple[Tensor, Tensor]:
    """[window, beam, word], and what each beam may see of the memory from now on."""
    count, beams, step = written.shape
    ids, positions = written.new_full((count, beams), MASK), (lengths + step).expand(count, beams)
    own = torch.eye(beams, dtype=torch.bool, device=seen.device).expand(count, beams, beams)
    if step:
        seen = torch.cat([seen, own], dim=2)
        ids, positions = torch.cat([written[:, :, -1], ids], dim=1), torch.cat([positions - 1, positions], dim=1)
    from_now_on, from_mask = torch.cat([seen, torch.zeros_like(own)], dim=2), torch.cat([seen, own], dim=2)
    allowed = torch.cat([from_now_on, from_mask], dim=1) if step else from_mask
    _, absent = network.read(ids, torch.ones_like(ids), positions, Sight(allowed, memory))
    return network.word_logits(absent[:, -beams:]), from_now_on


def _allowed(network: UniKeyphraseNetwork, options: Tensor, written: Tensor) -> Tensor:
    """No special token but the two that shape a target, no word twice in a row, and an end within the limit."""
    encoder, end = network.encoder, options[:, :, network.encoder.closing_id].clone()
    options[:, :, sorted(encoder.tokenizer.special_ids - {encoder.opening_id})] = -torch.inf
    options[:, :, encoder.tokenizer.size :] = -torch.inf
    options.scatter_(2, written[:, :, -1:], -torch.inf)
    if written.shape[2] + 1 == MOST_TARGET_TOKENS:
        options[:] = -torch.inf
    options[:, :, encoder.closing_id] = end
    return options
