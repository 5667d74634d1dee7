"""A BERT encoder with four heads: each word's field, role and link, and the utterance's acts."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from speech.labels import Act, Asked, Field, Role
from speech.training.pretrained import PIECES_TABLE

WIDTH, HEADS = 384, 12
LAYERS = 9
"""Of the 12. Without the top three, roles were learned at least as well, and in less time."""
FROZEN_LAYERS = 2
DROPOUT = 0.1
_NORM_EPSILON = 1e-12


class Layer(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor], name: str) -> None:
        super().__init__()
        projections = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        self.project = _linear(weights, *projections)
        self.mix = _linear(weights, f"{name}.attention.output.dense")
        self.mixed_norm = _norm(weights, f"{name}.attention.output.LayerNorm")
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.final_norm = _norm(weights, f"{name}.output.LayerNorm")
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, visible: Tensor | None) -> Tensor:
        by_head = self.project(states).unflatten(-1, (3, HEADS, -1))
        query, key, value = by_head.permute(2, 0, 3, 1, 4).unbind()
        attended = functional.scaled_dot_product_attention(query, key, value, visible)
        states = self.mixed_norm(states + self.mix(attended.transpose(1, 2).flatten(2)))
        changed = self.narrow(functional.gelu(self.widen(states)))
        result: Tensor = self.final_norm(states + self.dropout(changed))
        return result


class Network(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        super().__init__()
        # The table is most of the file, so it is kept as bytes, each row with its own scale.
        scales = weights[PIECES_TABLE].abs().amax(dim=1, keepdim=True) / 127
        self.scales = nn.Buffer(scales)
        self.pieces = nn.Buffer((weights[PIECES_TABLE] / scales).round().to(torch.int8))
        segment = weights["embeddings.token_type_embeddings.weight"][0]
        self.positions = nn.Buffer(weights["embeddings.position_embeddings.weight"] + segment)
        self.norm = _norm(weights, "embeddings.LayerNorm").requires_grad_(False)
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{n}") for n in range(LAYERS))
        self.layers[:FROZEN_LAYERS].requires_grad_(False)
        # The question is added to every piece, which costs less than a prefix and cannot be taken for words.
        self.questions = nn.Parameter(torch.zeros(len(Asked), WIDTH))
        self.fields = nn.Linear(WIDTH, 1 + len(Field))
        self.roles = nn.Linear(WIDTH, len(Role))
        self.links = nn.Linear(WIDTH, 1)
        self.acts = nn.Linear(2 * WIDTH, len(Act))
        nn.init.constant_(self.acts.bias, -4.0)  # Any one act is rare.

    def keep_pieces(self, rows: list[int]) -> None:
        self.pieces, self.scales = nn.Buffer(self.pieces[rows]), nn.Buffer(self.scales[rows])

    def forward(
        self, ids: Tensor, asked: Tensor, present: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Logits. `present` is False where a batch is padded."""
        visible = None if present is None else present[:, None, None, :]
        states = self.norm(self.pieces[ids].float() * self.scales[ids] + self.positions[: ids.shape[1]])
        for number, layer in enumerate(self.layers):
            if number == FROZEN_LAYERS:
                states = states + self.questions[asked][:, None]
            states = layer(states, visible)
        # The encoder was pretrained to hold a sentence's meaning in its mean, and not in its first piece.
        mean = (
            states.mean(1) if present is None else (states * present[..., None]).sum(1) / present.sum(1, True)
        )
        acts = self.acts(torch.cat([states[:, 0], mean], dim=-1))
        return self.fields(states), self.roles(states), self.links(states)[..., 0], acts


def _linear(weights: Mapping[str, Tensor], *names: str) -> nn.Linear:
    joined = {part: torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")}
    linear = nn.Linear(joined["weight"].shape[1], joined["weight"].shape[0])
    linear.load_state_dict(joined)
    return linear


def _norm(weights: Mapping[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, _NORM_EPSILON)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm
