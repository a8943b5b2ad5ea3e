"""The convolutional layers: fixed while tracking, and shared by every tracker."""

from functools import lru_cache
from pathlib import Path
from typing import Protocol

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor
from torch.nn import functional

from boxtrail.footage import Picture
from boxtrail.trackers.contract import WeightsUnavailable


class Trunk(Protocol):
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

    def __call__(self, window: Picture) -> list[Tensor]:
        """Maps of height x width x channels on the processor, finest first.

        The window's sides are 16 n + 1. Each map's corner cells are centred on its corner pixels.
        """


class ResNetTrunk:
    """ResNet-18 up to `layer3`, with batch normalisation folded into the convolutions."""

    stride = 8
    target_side = 64
    grid = 6
    context = 1.3
    kept_channels: tuple[int, ...] = (16, 32, 32)

    def __init__(self, path: Path, device: torch.device, dtype: torch.dtype) -> None:
        self._device = device
        self._dtype = dtype if device.type == "cpu" else torch.float32
        self._layers: dict[str, tuple[Tensor, Tensor]] = {}
        pairs = {"conv1": "bn1"}
        for block in (f"layer{stage}.{index}" for stage in (1, 2, 3) for index in (0, 1)):
            pairs |= {f"{block}.conv{n}": f"{block}.bn{n}" for n in (1, 2)}
        pairs |= {f"layer{n}.0.downsample.0": f"layer{n}.0.downsample.1" for n in (2, 3)}
        with safe_open(path, "pt") as file:
            for conv, norm in pairs.items():
                gain, shift, mean, variance = (
                    file.get_tensor(f"{norm}.{name}").float()
                    for name in ("weight", "bias", "running_mean", "running_var")
                )
                gain = gain / (variance + 1e-5).sqrt()
                weight = file.get_tensor(f"{conv}.weight") * gain.view(-1, 1, 1, 1)
                self._layers[conv] = (
                    weight.to(device, self._dtype, memory_format=torch.channels_last),
                    (shift - mean * gain).to(device, self._dtype),
                )
        self._mean = 255 * torch.tensor([0.485, 0.456, 0.406], device=device)
        self._spread = 255 * torch.tensor([0.229, 0.224, 0.225], device=device)

    def __call__(self, window: Picture) -> list[Tensor]:
        height, width, _ = window.shape
        # Whole rows at a time: arithmetic over a last axis of three is not vectorised.
        rows = torch.from_numpy(window).to(self._device).view(height, -1).float()
        rows = rows.sub_(self._mean.repeat(width)).div_(self._spread.repeat(width))
        x = rows.to(self._dtype).view(1, height, width, 3).permute(0, 3, 1, 2)
        x = functional.max_pool2d(self._convolve("conv1", x, 2), 3, 2, 1).relu_()
        maps = []
        for stage in (1, 2, 3):
            x = self._block(f"layer{stage}.1", self._block(f"layer{stage}.0", x))
            maps.append(x)
        maps[0] = functional.avg_pool2d(maps[0], 3, 2, 1)
        return [one[0].permute(1, 2, 0).cpu() for one in maps]

    def _block(self, name: str, x: Tensor) -> Tensor:
        halves = f"{name}.downsample.0" in self._layers
        inner = self._convolve(f"{name}.conv1", x, 2 if halves else 1).relu_()
        shortcut = self._convolve(f"{name}.downsample.0", x, 2) if halves else x
        return self._convolve(f"{name}.conv2", inner, 1).add_(shortcut).relu_()

    def _convolve(self, name: str, x: Tensor, stride: int) -> Tensor:
        weight, bias = self._layers[name]
        return functional.conv2d(x, weight, bias, stride, weight.shape[-1] // 2)


@lru_cache(maxsize=2)
def load_trunk(path: Path, device: torch.device, dtype: torch.dtype) -> Trunk:
    try:
        return ResNetTrunk(path, device, dtype)
    except SafetensorError as error:
        raise WeightsUnavailable(f"{path} does not hold ResNet-18's weights: {error}") from None
