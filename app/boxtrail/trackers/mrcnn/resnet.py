"""The default trunk: ResNet-18 up to `layer3`, with batch normalisation folded in."""

from collections.abc import Callable

from torch import Tensor
from torch.nn import functional

from boxtrail.trackers.mrcnn.trunk import Trunk

STEM, SHORTCUT = "conv1", "downsample.0"


def _shapes() -> dict[str, tuple[int, int, int, int]]:
    shapes = {STEM: (64, 3, 7, 7)}
    for stage, (inputs, width) in enumerate([(64, 64), (64, 128), (128, 256)], 1):
        shapes[f"layer{stage}.0.conv1"] = (width, inputs, 3, 3)
        for name in ("0.conv2", "1.conv1", "1.conv2"):
            shapes[f"layer{stage}.{name}"] = (width, width, 3, 3)
        if inputs != width:
            shapes[f"layer{stage}.0.{SHORTCUT}"] = (width, inputs, 1, 1)
    return shapes


class ResNetTrunk(Trunk):
    stride = 8
    target_side = 64
    grid = 6
    context = 1.2
    kept_channels = (20, 32, 28)
    shapes = _shapes()

    def _maps(self, x: Tensor) -> list[Tensor]:
        stem = functional.max_pool2d(self._convolve(STEM, x, None), 3, 2, 1)
        fine, *coarse = self._stages(stem, self._convolve)
        return [functional.avg_pool2d(fine, 3, 2, 1), *coarse]

    def _stages[Map](self, x: Map, convolve: Callable[[str, Map, Map | None], Map]) -> list[Map]:
        """`convolve` takes a layer's name, its input, and a shortcut that it may overwrite."""
        maps = []
        for stage in (1, 2, 3):
            for block in (f"layer{stage}.0", f"layer{stage}.1"):
                inner = convolve(f"{block}.conv1", x, None)
                if f"{block}.{SHORTCUT}" in self.shapes:
                    x = convolve(f"{block}.{SHORTCUT}", x, None)
                x = convolve(f"{block}.conv2", inner, x)
            maps.append(x)
        return maps

    def _convolve(self, name: str, x: Tensor, shortcut: Tensor | None) -> Tensor:
        y = functional.conv2d(x, *self.layers[name], *self._geometry(name))
        if name.endswith(SHORTCUT):
            return y
        return (y if shortcut is None else y.add_(shortcut)).relu_()

    def _geometry(self, name: str) -> tuple[int, int]:
        """Stride and padding. A layer that adds channels halves the map."""
        outputs, inputs, side, _ = self.shapes[name]
        return 1 if outputs == inputs else 2, side // 2
