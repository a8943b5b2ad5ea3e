"""ResNet-18 in 8-bit integers, through the oneDNN operators that torch's own compiler calls."""

from collections.abc import Mapping
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from boxtrail.footage import Picture
from boxtrail.trackers.mrcnn.resnet import STEM, ResNetTrunk
from boxtrail.trackers.mrcnn.trunk import MEAN, SPREAD, Layer

_LARGEST_WEIGHT = 63
"""Without VNNI, two products are summed in 16 bits, which a larger weight could overflow."""
_HEADROOM = 2.0
"""Real objects excite the last stage more than the test card does."""
_MEAN_COLOUR = MEAN.round().tolist()


class _Levels(NamedTuple):
    """A map whose values are `low` + `step` x its bytes."""

    bytes: Tensor
    step: float = 1.0
    low: float = 0.0


class _Packed(NamedTuple):
    weight: Tensor
    steps: Tensor
    zeros: Tensor
    bias: Tensor


class QuantisedResNet(ResNetTrunk):
    def __init__(self, layers: Mapping[str, Layer]) -> None:
        super().__init__(layers, torch.device("cpu"), torch.float32)
        self._ranges: dict[str, tuple[float, float]] = {}
        self._mean_inputs: dict[str, Tensor] = {}
        super().__call__(_test_card())
        # The first layer reads the pixels as they are.
        weight, bias = self.layers[STEM]
        weight = weight / SPREAD.view(3, 1, 1)
        self.layers[STEM] = weight, bias - weight.sum((2, 3)) @ MEAN
        self._mean_inputs[STEM] = MEAN
        self._packed = {name: self._pack(name) for name in self.shapes}
        self.layers.clear()

    def __call__(self, window: Picture) -> list[Tensor]:
        padded = cv2.copyMakeBorder(window, 3, 3, 3, 3, cv2.BORDER_CONSTANT, value=_MEAN_COLOUR)
        stem = self._convolve_levels(STEM, _Levels(_planes(padded)), None)
        stages = self._stages(stem._replace(bytes=_max_pooled(stem.bytes)), self._convolve_levels)
        fine, *coarse = (one.bytes.float().mul_(one.step) for one in stages)
        maps = functional.avg_pool2d(fine, 3, 2, 1), *coarse
        return [one[0].permute(1, 2, 0) for one in maps]

    def _convolve(self, name: str, x: Tensor, shortcut: Tensor | None) -> Tensor:
        """In float32, only to learn the range of the layer's output."""
        y = super()._convolve(name, x, shortcut)
        room = _HEADROOM if name.startswith("layer3") else 1
        low, high = room * min(float(y.min()), 0), room * float(y.max())
        self._mean_inputs[name] = x.mean((0, 2, 3))
        self._ranges[name] = max(high - low, 1e-6) / 255, low
        return y

    def _pack(self, name: str) -> _Packed:
        weight, bias = self.layers[name]
        steps = weight.abs().amax((1, 2, 3)).clamp(min=1e-12) / _LARGEST_WEIGHT
        exact = weight / steps.view(-1, 1, 1, 1)
        whole = exact.round()
        # Rounding errors do not average out over inputs that are all positive.
        bias = bias + steps * ((exact - whole).sum((2, 3)) @ self._mean_inputs[name])
        whole = whole.to(torch.int8).contiguous()
        packed = torch.ops.onednn.qconv_prepack(whole, steps, 1.0, 0, *self._layout(name), None)
        return _Packed(packed, steps, torch.zeros(len(steps), dtype=torch.int64), bias)

    def _layout(self, name: str) -> tuple[list[int], list[int], list[int], int]:
        """Strides, paddings, dilations and groups."""
        stride, padding = self._geometry(name)
        return [stride] * 2, [0 if name == STEM else padding] * 2, [1, 1], 1

    def _convolve_levels(self, name: str, x: _Levels, shortcut: _Levels | None) -> _Levels:
        """Offsets go into the bias, and saturating at 0 is the ReLU."""
        *weights, bias = self._packed[name]
        step, low = self._ranges[name]
        if offset := (shortcut.low if shortcut else 0) - low:
            bias = bias + offset
        inputs, output = (x.bytes, x.step, 0, *weights), (bias, *self._layout(name), step, 0, None)
        if shortcut is None:
            y = torch.ops.onednn.qconv_pointwise(*inputs, *output, "none", [], "")
        else:
            y = torch.ops.onednn.qconv2d_pointwise.binary(
                *inputs, shortcut.bytes, *output, shortcut.step, 0, "sum", 1.0, "none", [], ""
            )
        return _Levels(y, step, low)


def _planes(cells: np.ndarray) -> Tensor:
    return torch.from_numpy(cells)[None].permute(0, 3, 1, 2)


def _max_pooled(planes: Tensor) -> Tensor:
    """3 x 3, at every second cell. Torch's own refuses bytes in this layout."""
    cells = planes[0].permute(1, 2, 0).numpy()
    for _ in range(2):
        pooled, between = cells[::2].copy(), cells[1::2]
        np.maximum(pooled[1:], between, out=pooled[1:])
        np.maximum(pooled[:-1], between, out=pooled[:-1])
        cells = pooled.swapaxes(0, 1)
    return _planes(np.ascontiguousarray(cells))


def _test_card() -> Picture:
    """Discs of many sizes and colours, which drive the layers as hard as footage does."""
    rng, card = np.random.default_rng(0), np.zeros((145, 145, 3), np.uint8)
    for radius in np.geomspace(60, 2, 120).astype(int).tolist():
        colour = (50 + 155 * rng.beta(0.5, 0.5, 3)).tolist()
        cv2.circle(card, rng.integers(145, size=2).tolist(), radius, colour, cv2.FILLED)
    return card
