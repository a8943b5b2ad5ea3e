"""The fully connected layers of the global model and the four local ones, run as one.

Gradients are written out: at this size autograd's bookkeeping would cost more than the sums.
"""

import math
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from boxtrail.geometry import Box
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
from boxtrail.trackers.mrcnn.trunk import Layer

MODELS = 5
CORNERS = ((0, 0), (1, 0), (0, 1), (1, 1))
"""The local models' places, as (right, down)."""
PART_SHARE = 2 / 3
"""How much of the grid a local model sees, each way."""
_UNSEEN_LOGIT = -2.0
"""The output's first bias, so that what resembles no sample counts as background."""
_FIRST_SPREAD = 0.5
"""Small first weights leave less noise in the directions that training never reaches."""
_MOMENTUM, _ENERGY_MEMORY = 0.5, 0.99


def part_boxes(box: Box) -> list[Box]:
    w, h = box.w * PART_SHARE, box.h * PART_SHARE
    return [
        Box(box.x + right * (box.w - w), box.y + down * (box.h - h), w, h)
        for right, down in CORNERS
    ]


class Heads:
    """Each model has one output: a two-way softmax is the sigmoid of its logits' difference."""

    def __init__(
        self,
        settings: MrcnnSettings,
        grid: int,
        channels: int,
        dtype: torch.dtype,
        rng: np.random.Generator,
        trained: list[Layer] | None = None,
    ) -> None:
        """All five start from the `trained` layers if those have the settings' sizes."""
        self.settings, self.dtype = settings, dtype
        units, inputs = settings.hidden_units, grid * grid * channels
        self._layout = grid, channels
        shapes = [(units, inputs), *[(units, units)] * (settings.hidden_layers - 1), (1, units)]
        self.weights = [
            torch.from_numpy(rng.standard_normal((MODELS, *shape), np.float32))
            / math.sqrt(shape[1])
            for shape in shapes
        ]
        self.weights[0] *= _FIRST_SPREAD
        self.biases = [torch.zeros(MODELS, shape[0], 1) for shape in shapes]
        self.biases[-1] += _UNSEEN_LOGIT
        if trained and [weight.shape for weight, _ in trained] == shapes:
            self.weights = [weight.repeat(MODELS, 1, 1) for weight, _ in trained]
            self.biases = [bias[:, None].repeat(MODELS, 1, 1) for _, bias in trained]
        self.weights[0] *= _fields(grid, channels)
        self._momenta = [torch.zeros_like(one) for one in self.weights + self.biases]
        self._energies = [torch.zeros(MODELS, one.shape[1], 1) for one in self._momenta]
        self._steps = 0
        self._first = self.weights[0].flatten(0, 1).to(dtype)

    def logits(self, features: Tensor) -> np.ndarray:
        """N x 5: the global model's, then the local ones'."""
        return self._forward(features.to(self.dtype), None)[-1][:, 0].T.numpy()

    def gradients(
        self, features: Tensor, labels: np.ndarray, shares: np.ndarray, rng: np.random.Generator
    ) -> list[Tensor]:
        """Of the cross-entropies (eq. 7 and 9), summed with `shares`, as in eq. 8."""
        features = features.to(self.dtype)
        *hidden, logits = self._forward(features, rng)
        error = torch.from_numpy((logits.sigmoid().numpy() - labels) * shares).float()  # eq. 10
        of_weights, of_biases = [], []
        for weight, below in zip(self.weights[:0:-1], hidden[::-1], strict=True):
            of_weights.append(error @ below.mT)
            of_biases.append(error.sum(2, keepdim=True))
            error = (weight.mT @ error) * below.sign() / (1 - self.settings.dropout)
        first = (error.flatten(0, 1).to(self.dtype) @ features).float().view_as(self.weights[0])
        of_weights.append(first.mul_(_fields(*self._layout)))
        of_biases.append(error.sum(2, keepdim=True))
        return of_weights[::-1] + of_biases[::-1]

    def descend(self, gradients: list[Tensor], active: np.ndarray) -> None:
        """One step of the optimiser, for the models that are `active`."""
        self._steps += 1
        rate = self.settings.learning_rate * torch.from_numpy(active).view(MODELS, 1, 1)
        for value, gradient, momentum, energy in zip(
            self.weights + self.biases, gradients, self._momenta, self._energies, strict=True
        ):
            if self.settings.optimiser == "sgd":
                value.addcmul_(momentum.mul_(0.9).add_(gradient), rate, value=-1)
                continue
            # Adam, with one step size for each unit instead of each weight.
            momentum.lerp_(gradient, 1 - _MOMENTUM)
            energy.lerp_(
                gradient.norm(dim=2, keepdim=True).square() / value.shape[2], 1 - _ENERGY_MEMORY
            )
            size = (energy / (1 - _ENERGY_MEMORY**self._steps)).sqrt_().add_(1e-8)
            value.addcmul_(momentum, rate / size, value=-1 / (1 - _MOMENTUM**self._steps))
        self._first = self.weights[0].flatten(0, 1).to(self.dtype)

    def _forward(self, features: Tensor, rng: np.random.Generator | None) -> list[Tensor]:
        """Each layer's output, 5 x units x N. Dropout applies if there is an `rng`."""
        x = (self._first @ features.T).float().view(MODELS, -1, len(features)) + self.biases[0]
        outputs = []
        for weight, bias in zip(self.weights[1:], self.biases[1:], strict=True):
            x = x.relu_()
            if rng and (dropout := self.settings.dropout):
                x *= torch.from_numpy(rng.random(x.shape) >= dropout) / (1 - dropout)
            outputs.append(x)
            x = torch.baddbmm(bias, weight, x)
        return [*outputs, x]


@lru_cache(maxsize=4)
def _fields(grid: int, channels: int) -> Tensor:
    """5 x 1 x inputs: 1 where a model sees the input. One masked product beats five small ones."""
    fields = torch.zeros(MODELS, grid, grid, channels)
    fields[0] = 1
    side = round(grid * PART_SHARE)
    for field, (right, down) in zip(fields[1:], CORNERS, strict=True):
        x, y = right * (grid - side), down * (grid - side)
        field[y : y + side, x : x + side] = 1
    return fields.view(MODELS, 1, -1)
