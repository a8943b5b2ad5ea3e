"""The convolutional layers of the paper's Table I, run once over a whole window.

On a 107 px crop they give 3 x 3 cells, 16 px apart, that each see 75 px. With no padding
anywhere, a larger picture gives those same cells for every crop at once.
"""

from types import MappingProxyType

from torch import Tensor
from torch.nn import functional

from boxtrail.trackers.mrcnn.trunk import Trunk

_FIELD_RADIUS = 37


class Table1Trunk(Trunk):
    stride = 8
    target_side = 80  # the rest of a crop's 107 px is context, as in MDNet
    grid = 3
    context = 3 * 16 / target_side
    kept_channels = (512,)
    shapes = MappingProxyType(
        {"conv1": (96, 3, 7, 7), "conv2": (256, 96, 5, 5), "conv3": (512, 256, 3, 3)}
    )

    def _maps(self, x: Tensor) -> list[Tensor]:
        x = functional.pad(x, (_FIELD_RADIUS,) * 4, "replicate")
        x = _normalised(functional.conv2d(x, *self.layers["conv1"], stride=2).relu_())
        x = functional.max_pool2d(x, 3, 2)
        x = _normalised(functional.conv2d(x, *self.layers["conv2"], stride=2).relu_())
        # Pooling at every cell, not every second, and dilating to match serves crops 8 px apart.
        x = functional.max_pool2d(x, 3, 1)
        return [functional.conv2d(x, *self.layers["conv3"], dilation=2).relu_()]


def _normalised(x: Tensor) -> Tensor:
    """Local response normalisation with VGG-M's constants: x / (2 + 0.0001 Σ x²) ^ 0.75.

    The sum over five channels is a banded product: torch's own takes longer than all the rest.
    """
    cells = x.permute(0, 2, 3, 1)
    band = x.new_full((x.shape[1],) * 2, 1e-4).triu_(-2).tril_(2)
    root = functional.linear(cells * cells, band, x.new_full(x.shape[1:2], 2)).rsqrt()
    return (cells * root * root.sqrt()).permute(0, 3, 1, 2)
