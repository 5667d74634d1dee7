"""The training loop."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.utils.rnn import pad_sequence

from speech.labels import Act, Asked, Field, Role
from speech.taggers.pieces import Pieces
from speech.training.corpus import Sentence
from speech.training.filling import filled_frames
from speech.training.network import Network
from speech.training.variation import Variation

PIECES_IN_BATCH = 400
ENCODER_RATE, HEAD_RATE = 2.2e-4, 2e-3
WARM_UP = 0.05
ROLE_WEIGHT, ACT_WEIGHT = 2.0, 3.0
KNOWN_OF_EXAMPLES = (Act.EMERGENCY, Act.SELF_HARM, Act.BOOK, Act.CANCEL, Act.MOVE, Act.LOOKUP, Act.UPDATE)
SMOOTHING = 0.02
UNLABELLED = -100
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@dataclass(frozen=True)
class Row:
    ids: list[int]
    targets: list[tuple[int, int, int]]
    """Each piece's field, role and link."""
    sentence: Sentence


def fit(network: Network, pieces: Pieces, sentences: Sequence[Sentence], epochs: int, random: Random) -> None:
    variation = Variation(sentences, random)
    rounds = [
        _batches([_row(variation.of(each), pieces) for each in (*sentences, *filled_frames(random))], random)
        for _ in range(epochs)
    ]
    steps = sum(map(len, rounds))
    encoder = [weight for weight in network.layers.parameters() if weight.requires_grad]
    heads = [w for name, w in network.named_parameters() if w.requires_grad and not name.startswith("layers")]
    optimiser = torch.optim.AdamW(
        [{"params": encoder, "lr": ENCODER_RATE}, {"params": heads, "lr": HEAD_RATE}], fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP))
    )
    network.train()
    for epoch, batches in enumerate(rounds, 1):
        began, total = time.monotonic(), 0.0
        for batch in batches:
            # On a processor, the fused attention is the slower one for sentences this short.
            with torch.autocast("cpu", torch.bfloat16, HAS_BFLOAT16), sdpa_kernel(SDPBackend.MATH):
                loss = _loss(network, batch)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_([*encoder, *heads], 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            total += loss.item()
        print(f"Epoch {epoch}: loss {total / len(batches):.3f}, {time.monotonic() - began:.0f} s", flush=True)
    network.eval()


def _row(sentence: Sentence, pieces: Pieces) -> Row:
    ids, firsts = pieces.encode([word.text for word in sentence.words])
    targets = [(UNLABELLED,) * 3] * len(ids)
    for word, first in zip(sentence.words, firsts, strict=True) if sentence.is_marked else ():
        targets[first] = (
            (1 + list(Field).index(word.field), list(Role).index(word.role), word.continues)
            if word.field
            else (0, UNLABELLED, UNLABELLED)
        )
    return Row(ids, targets, sentence)


def _batches(rows: list[Row], random: Random) -> list[list[Row]]:
    def by_length() -> Iterator[list[Row]]:
        batch: list[Row] = []
        for row in sorted(rows, key=lambda row: len(row.ids) + random.random()):
            batch.append(row)
            if len(batch) * len(row.ids) >= PIECES_IN_BATCH:
                yield batch
                batch = []

    batches = list(by_length())
    random.shuffle(batches)
    return batches


def _loss(network: Network, batch: list[Row]) -> Tensor:
    """Summed rather than averaged, so that a word counts alike in long and short sentences."""
    ids = pad_sequence([torch.tensor(row.ids) for row in batch], batch_first=True, padding_value=-1)
    targets = pad_sequence([torch.tensor(row.targets) for row in batch], True, UNLABELLED).flatten(0, 1)
    asked = torch.tensor([list(Asked).index(row.sentence.asked) for row in batch])
    done = torch.tensor([[float(act in row.sentence.acts) for act in Act] for row in batch])
    weights = torch.tensor([[_weight(act, row.sentence) for act in Act] for row in batch])
    fields, roles, links, acts = network(ids.clamp(min=0), asked, ids >= 0)
    marked = targets[:, 2] != UNLABELLED

    def one_of(logits: Tensor, wanted: Tensor) -> Tensor:
        return functional.cross_entropy(
            logits.flatten(0, 1), wanted, reduction="sum", label_smoothing=SMOOTHING
        )

    def each_of(logits: Tensor, wanted: Tensor, weight: Tensor | None = None) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits, wanted, weight, reduction="sum")

    of_words = (
        one_of(fields, targets[:, 0])
        + ROLE_WEIGHT * one_of(roles, targets[:, 1])
        + each_of(links.flatten()[marked], targets[marked, 2].float())
    )
    return (of_words + each_of(acts, done, weights)) / PIECES_IN_BATCH


def _weight(act: Act, sentence: Sentence) -> float:
    return ACT_WEIGHT if sentence.is_marked or act in KNOWN_OF_EXAMPLES else 0.0
