"""The fully connected layers of the global model and the four local ones, run as one.

Gradients are written out: at this size autograd's bookkeeping would cost more than the sums.
"""

import math
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from boxtrail.trackers.mrcnn.settings import MrcnnSettings

MODELS = 5
CORNERS = ((0, 0), (1, 0), (0, 1), (1, 1))
"""The local models' places, as (right, down)."""
PART_SHARE = 2 / 3
"""How much of the grid a local model sees, each way."""
_UNSEEN_LOGIT = -2.0
"""The output's first bias, so that what resembles no sample counts as background."""
DECAY = 0.0
KFAC = 0.0
SMOOTH = 0.0
INIT = 0.5


class Heads:
    """Each model has one output: a two-way softmax is the sigmoid of its logits' difference."""

    def __init__(
        self,
        settings: MrcnnSettings,
        grid: int,
        channels: int,
        dtype: torch.dtype,
        rng: np.random.Generator,
    ) -> None:
        self.settings, self.dtype = settings, dtype
        units, inputs = settings.hidden_units, grid * grid * channels
        self._layout = grid, channels
        shapes = [(units, inputs), *[(units, units)] * (settings.hidden_layers - 1), (1, units)]
        self.weights = [
            torch.from_numpy(rng.standard_normal((MODELS, *shape), np.float32))
            / math.sqrt(shape[1])
            for shape in shapes
        ]
        self.weights[0] *= _fields(grid, channels) * INIT
        self.biases = [torch.zeros(MODELS, shape[0], 1) for shape in shapes]
        self.biases[-1] += _UNSEEN_LOGIT
        self._momenta = [torch.zeros_like(one) for one in self.weights + self.biases]
        self._energies = [torch.zeros(MODELS, one.shape[1], 1) for one in self._momenta]
        self._steps = 0
        self._first = self.weights[0].flatten(0, 1).to(dtype)

    def logits(self, features: Tensor) -> np.ndarray:
        """N x 5: the global model's, then the local ones'."""
        return self._forward(features.to(self.dtype), None)[-1][:, 0].T.numpy()

    def gradients(
        self, features: Tensor, labels: Tensor, shares: Tensor, rng: np.random.Generator
    ) -> list[Tensor]:
        """Of the cross-entropies (eq. 7 and 9), summed with `shares` (5 x N), as in eq. 8."""
        features = features.to(self.dtype)
        *hidden, logits = self._forward(features, rng)
        error = ((logits[:, 0].sigmoid() - labels * (1 - SMOOTH)) * shares)[:, None]  # eq. 10
        of_weights, of_biases = [], []
        for weight, below in zip(self.weights[:0:-1], hidden[::-1], strict=True):
            of_weights.append(error @ below.mT)
            of_biases.append(error.sum(2, keepdim=True))
            error = (weight.mT @ error) * below.sign() / (1 - self.settings.dropout)
        if KFAC:
            gram = (features @ features.T).float()
            gram /= gram.diagonal().mean()
            gram.diagonal().add_(KFAC)
            spread = torch.linalg.solve(gram, error.flatten(0, 1).T).T * KFAC
        else:
            spread = error.flatten(0, 1)
        first = (spread.to(self.dtype) @ features).float().view_as(self.weights[0])
        of_weights.append(first.mul_(_fields(*self._layout)))
        of_biases.append(error.sum(2, keepdim=True))
        return of_weights[::-1] + of_biases[::-1]

    def descend(self, gradients: list[Tensor], active: Tensor) -> None:
        """One step of the optimiser, for the models whose `active` is 1."""
        self._steps += 1
        rate = self.settings.learning_rate * active.view(MODELS, 1, 1)
        for value, gradient, momentum, energy in zip(
            self.weights + self.biases, gradients, self._momenta, self._energies, strict=True
        ):
            if self.settings.optimiser == "sgd":
                value.addcmul_(momentum.mul_(0.9).add_(gradient), rate, value=-1)
                continue
            # Adam, with one step size for each unit instead of each weight.
            momentum.lerp_(gradient, 1 - B1)
            energy.lerp_(gradient.norm(dim=2, keepdim=True).square() / value.shape[2], 1 - B2)
            size = (energy / (1 - B2**self._steps)).sqrt_().add_(1e-8)
            value.addcmul_(momentum, rate / size, value=-1 / (1 - B1**self._steps))
        if DECAY:
            self.weights[0].mul_(1 - DECAY * active.view(MODELS, 1, 1))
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


B1 = 0.5
B2 = 0.99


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
