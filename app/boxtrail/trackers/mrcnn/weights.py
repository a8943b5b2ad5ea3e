"""The trunk's weights: from a file the user names, the hub's cache, or one download."""

import io
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import huggingface_hub
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from tqdm import tqdm

from boxtrail.errors import Cancelled
from boxtrail.results import Progress
from boxtrail.trackers.contract import WeightsUnavailable
from boxtrail.trackers.mrcnn.quantised import QuantisedResNet
from boxtrail.trackers.mrcnn.resnet import ResNetTrunk
from boxtrail.trackers.mrcnn.table1 import Table1Trunk
from boxtrail.trackers.mrcnn.trunk import Layer, Trunk

REPOSITORY = "timm/resnet18.tv_in1k"
FILE_NAME = "model.safetensors"
NETWORKS: dict[str, type[Trunk]] = {"resnet18": ResNetTrunk, "table1": Table1Trunk}
HEAD = ("fc4", "fc5", "fc6")


def open_trunk(
    network: str, named: str, device: torch.device, dtype: torch.dtype, progress: Progress
) -> Trunk:
    """Trackers that ask for the same one share it."""
    if network == "table1" and not named:
        raise WeightsUnavailable(
            "The network of the paper's Table I has no published weights. Make them with "
            "`boxtrail pretrain DATASET --network table1 -o table1.safetensors`, and name that "
            "file with --weights or in the weights setting."
        )
    path = find_weights(named, progress)
    return _shared_trunk(network, path, path.stat().st_mtime_ns, device, dtype)


@lru_cache(maxsize=2)
def _shared_trunk(
    network: str, path: Path, version: int, device: torch.device, dtype: torch.dtype
) -> Trunk:
    layers = read_layers(network, path)
    quantised = dtype == torch.int8
    trunk = QuantisedResNet(layers) if quantised else NETWORKS[network](layers, device, dtype)
    if layers.keys() >= set(HEAD):
        trunk.head = [layers[name] for name in HEAD]
    return trunk


def read_layers(network: str, path: Path) -> dict[str, Layer]:
    """The network's convolutions in float32, and `HEAD` if the file has it."""
    try:
        tensors = load_file(path)
    except SafetensorError as error:
        raise WeightsUnavailable(f"{path} is not a whole safetensors file: {error}") from None
    held = [name for name, kind in NETWORKS.items() if _holds(tensors, kind)]
    if held and network not in held:
        raise WeightsUnavailable(
            f"{path} holds weights for the network {held[0]}, not {network}. Choose that network, "
            f"or make others with `boxtrail pretrain --network {network}`."
        )
    names = [*NETWORKS[network].shapes, *(name for name in HEAD if f"{name}.weight" in tensors)]
    try:
        layers = {name: _layer(tensors, name) for name in names} if held else {}
    except KeyError, RuntimeError:  # a bias or a normalisation is missing, or of another size
        layers = {}
    if not layers or not all(one.sum().isfinite() for pair in layers.values() for one in pair):
        raise WeightsUnavailable(f"{path} does not hold weights for the network {network}.")
    return layers


def _holds(tensors: Mapping[str, Tensor], kind: type[Trunk]) -> bool:
    found = {name: tensor.shape for name, tensor in tensors.items()}
    return all(found.get(f"{name}.weight") == shape for name, shape in kind.shapes.items())


def _layer(tensors: Mapping[str, Tensor], name: str) -> Layer:
    """Copied, so that the file is not held open. The hub's have a batch normalisation to fold."""
    weight = tensors[f"{name}.weight"].to(torch.float32, copy=True)
    if f"{name}.bias" in tensors:
        return weight, tensors[f"{name}.bias"].to(torch.float32, copy=True).view(len(weight))
    norm = name.replace("conv", "bn").replace("downsample.0", "downsample.1")
    gain, shift, mean, variance = (
        tensors[f"{norm}.{part}"].float()
        for part in ("weight", "bias", "running_mean", "running_var")
    )
    gain = gain / (variance + 1e-5).sqrt()
    return weight * gain.view(-1, 1, 1, 1), shift - mean * gain


def find_weights(named: str, progress: Progress) -> Path:
    """Nothing is asked of the network if the weights are named or cached."""
    if named:
        path = Path(named).expanduser()
        path = path / FILE_NAME if path.is_dir() else path
        if not path.is_file():
            raise WeightsUnavailable(f"There is no weights file at {path}.")
        return path
    return cached_weights() or _download(progress)


def cached_weights() -> Path | None:
    cached = huggingface_hub.try_to_load_from_cache(REPOSITORY, FILE_NAME)
    return Path(cached) if isinstance(cached, str) else None


def _download(progress: Progress) -> Path:
    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            counts = {name: options[name] for name in ("total", "initial") if name in options}
            super().__init__(file=io.StringIO(), **counts)

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(int(self.n), int(self.total or 0))

    try:
        return Path(huggingface_hub.hf_hub_download(REPOSITORY, FILE_NAME, tqdm_class=Reporter))
    except Cancelled:
        raise
    except Exception as error:  # the hub passes on its transport's errors, which share no base
        raise WeightsUnavailable(
            f"MR-CNN's weights (45 MB) could not be downloaded ({type(error).__name__}). Connect "
            f"to the internet once, or fetch {FILE_NAME} from huggingface.co/{REPOSITORY} "
            "elsewhere and name it in the weights setting. The MDT tracker needs no download."
        ) from error
