"""The convolutional layers: fixed while tracking, and shared by every tracker."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import torch
from torch import Tensor

from boxtrail.footage import Picture

Layer = tuple[Tensor, Tensor]
"""A weight and a bias."""
MEAN, SPREAD = 255 * torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])
"""Of ImageNet's red, green and blue."""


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
        rows = rows.sub_(MEAN.repeat(width).to(rows)).div_(SPREAD.repeat(width).to(rows))
        x = rows.to(self._dtype).view(1, height, width, 3).permute(0, 3, 1, 2)
        return [one[0].permute(1, 2, 0).cpu() for one in self._maps(x)]

    @abstractmethod
    def _maps(self, x: Tensor) -> list[Tensor]:
        """Pre-training differentiates this with respect to `layers`."""
