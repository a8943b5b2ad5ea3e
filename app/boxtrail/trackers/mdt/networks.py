"""The five stacked denoising autoencoders and their classifiers, run as batched products."""

import math
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from boxtrail.trackers.mdt.patches import PATCHES

UNITS = (512, 256, 128, 64)
GAIN = 4
"""Multiplies each sigmoid's input, for a slope of 1, so that signals survive four layers."""
UNSEEN_LOGIT = -1.0
PRETRAINING_RATE, RATE = 0.05, 0.02
NOISE, PRETRAINING_BATCH = 0.25, 64
_ENERGY_RATE = 0.05


class Layer:
    """One layer of all five networks, with its optimiser: RMSProp with one step size a network."""

    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        self.values = [weight, torch.zeros(PATCHES, 1, weight.shape[2])]
        # In float32 these share their memory with `values`.
        self._working = [value.to(dtype).detach().requires_grad_() for value in self.values]
        self._energies = torch.zeros(2, PATCHES, 1, 1)
        self.steps = 0

    def __call__(self, inputs: Tensor) -> Tensor:
        weight, bias = self._working
        return torch.baddbmm(bias, inputs, weight)

    def encode(self, inputs: Tensor) -> Tensor:
        """Eq. 1, centred on 0."""
        return (self(inputs) * GAIN).sigmoid_() - 0.5

    @torch.no_grad()
    def descend(self, rates: Tensor) -> None:
        """There is no momentum, so a network whose rate is 0 stays exactly as it is."""
        self.steps += 1
        for value, working, energy in zip(self.values, self._working, self._energies, strict=True):
            assert working.grad is not None
            gradient, working.grad = working.grad.float(), None
            power = gradient.norm(dim=(1, 2), keepdim=True).square() / gradient[0].numel()
            energy.lerp_(power, (rates > 0) * max(_ENERGY_RATE, 1 / self.steps))
            size = rates / math.sqrt(self.values[0].shape[1]) / (energy.sqrt() + 1e-12)
            working.copy_(value.addcmul_(gradient, size, value=-1))


class Networks:
    """Patches come as 5 x N x inputs, `uint8`."""

    def __init__(self, inputs: int, dtype: torch.dtype, rng: np.random.Generator) -> None:
        self._dtype = dtype
        *self.encoders, self.classifier = (
            Layer(
                torch.from_numpy(rng.random((PATCHES, below, above), np.float32) - 0.5)
                * math.sqrt(12 / below),
                dtype,
            )
            for below, above in pairwise((inputs, *UNITS, 1))
        )

    @torch.no_grad()
    def logits(self, patches: np.ndarray) -> np.ndarray:
        """N x 5."""
        count = patches.shape[1]
        # Each new size of batch costs a fresh kernel, so there are few sizes.
        padded = np.pad(patches, ((0, 0), (0, -count % 8), (0, 0)))
        return self._forward(padded).numpy().T[:count].astype(float)

    @torch.enable_grad()
    def pretrain(self, patches: np.ndarray, steps: int, rng: np.random.Generator) -> None:
        """Eq. 1-4, greedily: each layer learns to rebuild its input from a masked copy."""
        values, rates = self._centred(patches), torch.full((PATCHES, 1, 1), PRETRAINING_RATE)
        for encoder in self.encoders:
            decoder = Layer(encoder.values[0].mT.contiguous() / 2, self._dtype)
            span = 2 if encoder is self.encoders[0] else 1
            for _ in range(steps):
                clean = values[:, rng.integers(values.shape[1], size=PRETRAINING_BATCH).tolist()]
                kept = torch.from_numpy(rng.random(clean.shape[1:], np.float32) > NOISE)
                rebuilt = decoder(encoder.encode(clean * kept)).float()
                cross_entropy(rebuilt * GAIN / span, clean.float() / span + 0.5).backward()
                encoder.descend(rates)
                decoder.descend(rates)
            if encoder is self.encoders[0]:
                self._decoder = decoder
            values, encoder.steps = encoder.encode(values).detach(), 0

    @torch.enable_grad()
    def train(
        self, patches: np.ndarray, labels: np.ndarray, shares: np.ndarray, rates: np.ndarray
    ) -> None:
        """One step of fine-tuning. `labels` and `shares` are 5 x N; each network has its rate."""
        wanted, weights = torch.from_numpy(labels), torch.from_numpy(shares)
        cross_entropy(self._forward(patches), wanted, weights).backward()
        for layer in (*self.encoders, self.classifier):
            layer.descend(RATE * torch.from_numpy(rates).float().view(-1, 1, 1))

    @torch.no_grad()
    def reconstruct(self, patches: np.ndarray) -> np.ndarray:
        """Through the first autoencoder."""
        rebuilt = self._decoder(self.encoders[0].encode(self._centred(patches)))
        return ((rebuilt.float() * GAIN / 2).sigmoid() * 255).byte().numpy()

    def _centred(self, patches: np.ndarray) -> Tensor:
        return torch.from_numpy(patches).to(self._dtype).sub_(128).div_(128)

    def _forward(self, patches: np.ndarray) -> Tensor:
        values = self._centred(patches)
        for encoder in self.encoders:
            values = encoder.encode(values)
        return self.classifier(values)[..., 0].float() * GAIN + UNSEEN_LOGIT
