"""The five stacked denoising autoencoders and their classifiers, run as batched products."""

import math
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from boxtrail.trackers.mdt.patches import PATCHES

UNITS = (512, 256, 128, 64)
ACT = "sigmoid"
INIT = 1.0
INIT1 = 1.0
PRE_RATE = 0.05
RATE = 0.02
MOM = 0.0
B2 = 0.95
NOISE = 0.25
PRE_BATCH = 64
BIAS = -1.0
DECAY = 0.0
LRS = (1, 1, 1, 1, 1)


class Layer:
    def __init__(self, weight: Tensor, dtype: torch.dtype) -> None:
        self.values = [weight, torch.zeros(PATCHES, 1, weight.shape[2])]
        self.working = [value.to(dtype, copy=True).requires_grad_() for value in self.values]
        self.energy = torch.zeros(2, PATCHES, 1, 1)
        self.momenta = [torch.zeros_like(v) for v in self.values] if MOM else []
        self.steps = 0

    def __call__(self, inputs: Tensor) -> Tensor:
        weight, bias = self.working
        return torch.baddbmm(bias, inputs, weight)

    @torch.no_grad()
    def descend(self, rates: Tensor, decay: float = 0.0) -> None:
        self.steps += 1
        for i, (value, working, energy) in enumerate(
            zip(self.values, self.working, self.energy, strict=True)
        ):
            assert working.grad is not None
            gradient, working.grad = working.grad.float(), None
            power = gradient.norm(dim=(1, 2), keepdim=True).square() / gradient[0].numel()
            energy.lerp_(power, (rates > 0) * max(1 - B2, 1 / self.steps))
            if MOM:
                gradient = self.momenta[i].lerp_(gradient, 1 - MOM)
            size = rates / math.sqrt(self.values[0].shape[1]) / (energy.sqrt() + 1e-12)
            if decay:
                value.mul_(1 - decay * (rates > 0))
            working.copy_(value.addcmul_(gradient, size, value=-1))


def act(x: Tensor) -> Tensor:
    if ACT == "relu":
        return x.relu_()
    return (x * 4).sigmoid_() - 0.5


class Networks:
    def __init__(self, inputs: int, dtype: torch.dtype, rng: np.random.Generator) -> None:
        self.dtype = dtype
        *self.encoders, self.classifier = (
            Layer(
                torch.from_numpy(rng.random((PATCHES, below, above), np.float32) - 0.5)
                * (math.sqrt(12 / below) * (INIT1 if below == inputs else INIT)),
                dtype,
            )
            for below, above in pairwise((inputs, *UNITS, 1))
        )

    def _centred(self, patches: np.ndarray) -> Tensor:
        return torch.from_numpy(patches).to(self.dtype).sub_(128).div_(128)

    def _forward(self, patches: np.ndarray) -> Tensor:
        values = self._centred(patches)
        for encoder in self.encoders:
            values = act(encoder(values))
        return self.classifier(values)[..., 0].float() * 4 + BIAS

    @torch.no_grad()
    def logits(self, patches: np.ndarray) -> np.ndarray:
        count = patches.shape[1]
        padded = np.pad(patches, ((0, 0), (0, -count % 16), (0, 0)))
        return self._forward(padded).numpy().T[:count].astype(float)

    @torch.enable_grad()
    def pretrain(self, patches: np.ndarray, steps: int, rng: np.random.Generator) -> None:
        values = self._centred(patches)
        rates = torch.full((PATCHES, 1, 1), PRE_RATE)
        for encoder in self.encoders:
            decoder = Layer(encoder.values[0].mT.contiguous() / 2, self.dtype)
            first = encoder is self.encoders[0]
            for _ in range(steps):
                clean = values[:, rng.integers(values.shape[1], size=PRE_BATCH)]
                kept = torch.from_numpy(rng.random(clean.shape[1:], np.float32) > NOISE)
                rebuilt = decoder(act(encoder(clean * kept))).float()
                if first or ACT != "relu":
                    target = clean.float() / (2 if first else 1) + 0.5
                    cross_entropy(rebuilt * (2 if first else 4), target).backward()
                else:
                    (rebuilt - clean).square().mean().backward()
                encoder.descend(rates)
                decoder.descend(rates)
            if first:
                self.decoder = decoder
            with torch.no_grad():
                values = act(encoder(values))
            encoder.steps = 0

    @torch.enable_grad()
    def train(
        self, patches: np.ndarray, labels: np.ndarray, shares: np.ndarray, rates: np.ndarray
    ) -> None:
        loss = cross_entropy(
            self._forward(patches), torch.from_numpy(labels), torch.from_numpy(shares)
        )
        loss.backward()
        for layer, factor in zip((*self.encoders, self.classifier), LRS, strict=True):
            layer.descend(RATE * factor * torch.from_numpy(rates).float().view(-1, 1, 1), DECAY)

    @torch.no_grad()
    def reconstruct(self, patches: np.ndarray) -> np.ndarray:
        rebuilt = self.decoder(act(self.encoders[0](self._centred(patches))))
        return ((rebuilt.float() * 2).sigmoid() * 255).byte().numpy()
