"""The convolutional layers: fixed while tracking, and shared by every tracker."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn import functional

from boxtrail.footage import Picture

Layer = tuple[Tensor, Tensor]
"""A weight and a bias."""


class Trunk(ABC):
    stride: int
    """Pixels between the cells of the finest map."""
    target_side: int
    """How large the target should be in the window, in pixels."""
    grid: int
    """A box is read at this many points each way..."""
    context: float
    """...spread over this multiple of its size."""
    kept_channels: tuple[int, ...]
    """For each map, the principal components to keep; all its channels means no projection."""
    shapes: ClassVar[Mapping[str, tuple[int, int, int, int]]]
    """Each convolution's weight, by name."""
    head: list[Layer] | None = None
    """Pre-trained fully connected layers over the grid's rows, columns and channels."""

    def __init__(
        self, layers: Mapping[str, Layer], device: torch.device, dtype: torch.dtype
    ) -> None:
        self._device = device
        self._dtype = dtype if device.type == "cpu" else torch.float32
        self.load(layers)
        self._mean = 255 * torch.tensor([0.485, 0.456, 0.406], device=device)
        self._spread = 255 * torch.tensor([0.229, 0.224, 0.225], device=device)

    def load(self, layers: Mapping[str, Layer]) -> None:
        device = self._device
        self.layers = {
            name: (
                layers[name][0].to(device, self._dtype, memory_format=torch.channels_last),
                layers[name][1].to(device, self._dtype),
            )
            for name in self.shapes
        }

    def __call__(self, window: Picture) -> list[Tensor]:
        """Maps of height x width x channels on the processor, finest first.

        The window's sides are 16 n + 1. Each map's corner cells are centred on its corner pixels.
        """
        height, width, _ = window.shape
        # Whole rows at a time: arithmetic over a last axis of three is not vectorised.
        rows = torch.from_numpy(window).to(self._device).view(height, -1).float()
        rows = rows.sub_(self._mean.repeat(width)).div_(self._spread.repeat(width))
        x = rows.to(self._dtype).view(1, height, width, 3).permute(0, 3, 1, 2)
        return [one[0].permute(1, 2, 0).cpu() for one in self._maps(x)]

    @abstractmethod
    def _maps(self, x: Tensor) -> list[Tensor]:
        """Pre-training differentiates this with respect to `layers`."""


def _resnet_shapes() -> dict[str, tuple[int, int, int, int]]:
    shapes = {"conv1": (64, 3, 7, 7)}
    for stage, (inputs, width) in enumerate([(64, 64), (64, 128), (128, 256)], 1):
        shapes[f"layer{stage}.0.conv1"] = (width, inputs, 3, 3)
        for name in ("0.conv2", "1.conv1", "1.conv2"):
            shapes[f"layer{stage}.{name}"] = (width, width, 3, 3)
        if inputs != width:
            shapes[f"layer{stage}.0.downsample.0"] = (width, inputs, 1, 1)
    return shapes


class ResNetTrunk(Trunk):
    """ResNet-18 up to `layer3`, with batch normalisation folded into the convolutions."""

    stride = 8
    target_side = 64
    grid = 6
    context = 1.2
    kept_channels = (20, 32, 28)
    shapes = _resnet_shapes()

    def _maps(self, x: Tensor) -> list[Tensor]:
        x = functional.max_pool2d(self._convolve("conv1", x, 2), 3, 2, 1).relu_()
        maps = []
        for stage in (1, 2, 3):
            x = self._block(f"layer{stage}.1", self._block(f"layer{stage}.0", x))
            maps.append(x)
        maps[0] = functional.avg_pool2d(maps[0], 3, 2, 1)
        return maps

    def _block(self, name: str, x: Tensor) -> Tensor:
        halves = f"{name}.downsample.0" in self.layers
        inner = self._convolve(f"{name}.conv1", x, 2 if halves else 1).relu_()
        shortcut = self._convolve(f"{name}.downsample.0", x, 2) if halves else x
        return self._convolve(f"{name}.conv2", inner, 1).add_(shortcut).relu_()

    def _convolve(self, name: str, x: Tensor, stride: int) -> Tensor:
        weight, bias = self.layers[name]
        return functional.conv2d(x, weight, bias, stride, weight.shape[-1] // 2)
