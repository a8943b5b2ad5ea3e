import pytest
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from boxtrail.results import no_progress
from boxtrail.trackers.contract import WeightsUnavailable
from boxtrail.trackers.hardware import has_int8
from boxtrail.trackers.mrcnn.table1 import Table1Trunk
from boxtrail.trackers.mrcnn.weights import find_weights, open_trunk
from support.stage import GROUND, pasted

CPU = torch.device("cpu")


def opened(network, path=""):
    return open_trunk(network, str(path), CPU, torch.float32, no_progress)


def as_input(picture):
    pixels = torch.from_numpy(picture) / 255 - torch.tensor([0.485, 0.456, 0.406])
    return (pixels / torch.tensor([0.229, 0.224, 0.225])).permute(2, 0, 1)[None]


@torch.no_grad()
def test_the_shared_map_holds_table_one_on_every_aligned_crop():
    torch.manual_seed(0)
    normalise = nn.LocalResponseNorm(5, alpha=5e-4, beta=0.75, k=2)  # torch divides alpha by 5
    convolutions = [nn.Conv2d(3, 96, 7, 2), nn.Conv2d(96, 256, 5, 2), nn.Conv2d(256, 512, 3)]
    between = [nn.ReLU(), normalise, nn.MaxPool2d(3, 2)]
    first, second, third = convolutions
    first.weight *= 100  # large enough for the normalisation to matter
    literal = nn.Sequential(first, *between, second, *between, third, nn.ReLU())
    layers = {f"conv{n}": (one.weight, one.bias) for n, one in enumerate(convolutions, 1)}
    window = GROUND[:161, :177].copy()
    (shared,) = Table1Trunk(layers, CPU, torch.float32)(window)
    assert shared.shape == (21, 23, 512)
    for row, column in [(5, 5), (6, 9), (11, 12)]:
        top, left = 8 * row - 37, 8 * column - 37
        expected = literal(as_input(window[top : top + 107, left : left + 107]))[0].permute(1, 2, 0)
        found = shared[row : row + 5 : 2, column : column + 5 : 2]
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def test_a_box_is_read_where_a_crop_has_its_cells():
    assert Table1Trunk.target_side * Table1Trunk.context / Table1Trunk.grid == pytest.approx(16)


def test_folding_equals_convolution_then_normalisation():
    hub = load_file(find_weights("", no_progress))
    x = as_input(GROUND[:33, :33])
    statistics = [hub[f"bn1.{part}"] for part in ("running_mean", "running_var", "weight", "bias")]
    expected = nn.functional.batch_norm(nn.functional.conv2d(x, hub["conv1.weight"]), *statistics)
    found = nn.functional.conv2d(x, *opened("resnet18").layers["conv1"])
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.skipif(not has_int8(CPU), reason="no integer convolutions here")
@pytest.mark.parametrize("side", [17, 145])
def test_integers_give_nearly_the_same_maps(side):
    window = pasted(GROUND, (4, 4, 64, 64))[:side, :side].copy()
    quick = open_trunk("resnet18", "", CPU, torch.int8, no_progress)
    for found, exact in zip(quick(window), opened("resnet18")(window), strict=True):
        assert (found - exact).norm() < 0.15 * exact.norm()


def test_table_one_without_weights_says_how_to_make_them():
    with pytest.raises(WeightsUnavailable, match=r"boxtrail pretrain .*--network table1"):
        opened("table1")


def test_wrong_files_are_named(tmp_path):
    with pytest.raises(WeightsUnavailable, match="network resnet18, not table1"):
        opened("table1", find_weights("", no_progress))
    torch.save({"conv1.weight": torch.zeros(1)}, tmp_path / "pickled.pt")
    with pytest.raises(WeightsUnavailable, match="not a whole safetensors file"):
        opened("resnet18", tmp_path / "pickled.pt")
    save_file({"conv1.weight": torch.zeros(1)}, tmp_path / "other.safetensors")
    with pytest.raises(WeightsUnavailable, match="does not hold weights"):
        opened("resnet18", tmp_path / "other.safetensors")
