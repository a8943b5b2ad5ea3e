"""Offline pre-training (section IV-C): all layers, and one output that every sequence shares."""

import math
import time
import zlib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from boxtrail.errors import BoxtrailError
from boxtrail.footage import Picture
from boxtrail.geometry import Box, centres
from boxtrail.results import Progress
from boxtrail.storage import staged
from boxtrail.trackers import sampling
from boxtrail.trackers.contract import Example
from boxtrail.trackers.hardware import choose_device, choose_dtype
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
from boxtrail.trackers.mrcnn.trunk import Layer
from boxtrail.trackers.mrcnn.weights import HEAD, NETWORKS, find_weights, read_layers

POSITIVES, NEGATIVES = 50, 200
FRAMES_A_STEP = 4
CHECKPOINT_SECONDS = 15.0
_KEPT_REACH, _SEEN_REACH = 3.5, 2.5
"""The sides of the kept surroundings, and of the window trained on, in sizes of the target."""
_FRESH_RATE, _TRAINED_RATE = 3e-4, 2e-5
"""Learning rates, for layers that start at random and for those that start trained."""


class Surroundings(NamedTuple):
    pixels: Picture
    box: Box


class Pretraining:
    """Of `settings`, it uses the weights to start from, the seed and the hardware."""

    def __init__(
        self, network: str, settings: MrcnnSettings, steps: int, download: Progress
    ) -> None:
        self.losses: list[float] = []
        """One for each step so far."""
        self._steps, self._seed = steps, settings.seed
        self._dtype = choose_dtype(settings.precision)
        self._surroundings: list[Surroundings] = []
        kind, device = NETWORKS[network], choose_device(settings.device)
        trained = {}
        if settings.weights or network == "resnet18":
            trained = read_layers(network, find_weights(settings.weights, download))
        rng = np.random.default_rng(settings.seed)
        layers = {name: _random_layer(rng, shape) for name, shape in kind.shapes.items()} | trained
        self._trunk = kind(layers, device, self._dtype)
        channels = tuple(one.shape[2] for one in self._trunk(np.zeros((17, 17, 3), np.uint8)))
        # Where the tracker projects the features afresh for each object, it cannot use our head,
        # so a small one will do, over learnt projections.
        self._projections = {
            f"projection{index}": _random_layer(rng, shape)
            for index, shape in enumerate(zip(kind.kept_channels, channels, strict=True))
            if channels != kind.kept_channels
        }
        units = 64 if self._projections else 512
        widths = pairwise([kind.grid**2 * sum(kind.kept_channels), units, units, 1])
        head = {name: _random_layer(rng, to[::-1]) for name, to in zip(HEAD, widths, strict=True)}
        self._layers = layers | self._projections | head
        self._optimiser = torch.optim.Adam(
            [
                {
                    "params": [one.requires_grad_() for one in layer],
                    "peak": _TRAINED_RATE if name in trained else _FRESH_RATE,
                }
                for name, layer in self._layers.items()
            ],
            fused=True,
        )
        self._job = zlib.crc32(repr((steps, settings.seed)).encode())
        for tensor in self._tensors().values():
            self._job = zlib.crc32(tensor.numpy().data, self._job)

    def add(self, examples: Iterable[Example]) -> int:
        """Returns how many boxes there now are to learn from."""
        side = round(self._trunk.target_side * _KEPT_REACH)
        for _, picture, box in examples:
            region = sampling.grown(box, _KEPT_REACH)
            pixels = sampling.cut(picture, region, (side, side))
            self._surroundings.append(Surroundings(pixels, _within(box, region, side)))
            self._job = zlib.crc32(pixels.data, self._job)
        return len(self._surroundings)

    def resume(self, checkpoint: Path) -> bool:
        """Whether `checkpoint` is of this very job. If so, training goes on from it."""
        try:
            with safe_open(checkpoint, "pt") as file:
                if file.metadata() != {"job": str(self._job)}:
                    return False
                self.losses = file.get_tensor("losses").tolist()
                for name, parameter in self._parameters().items():
                    parameter.data.copy_(file.get_tensor(name))
                    self._optimiser.state[parameter] = {
                        part: file.get_tensor(f"{name}.{part}").clone()
                        for part in ("step", "exp_avg", "exp_avg_sq")
                    }
        except SafetensorError:
            return False
        return True

    def train(self, checkpoint: Path, progress: Progress) -> None:
        """Each step draws from its own generator, so a resumed run ends as an unbroken one."""
        saved = time.monotonic()
        for step in range(len(self.losses), self._steps):
            rng = np.random.default_rng([self._seed, step])
            pace = min((step + 1) / 20, (1 + math.cos(math.pi * step / self._steps)) / 2)
            for group in self._optimiser.param_groups:
                group["lr"] = pace * group["peak"]
            self._optimiser.zero_grad()
            loss = self._loss(rng)
            if not loss.isfinite():
                raise BoxtrailError(f"Training diverged at step {step}; try another --seed.")
            loss.backward()
            self._optimiser.step()
            self.losses.append(loss.item())
            if time.monotonic() - saved >= CHECKPOINT_SECONDS:
                self._save_checkpoint(checkpoint)
                saved = time.monotonic()
            progress(step + 1, self._steps)

    def save(self, path: Path) -> None:
        dropped = (*self._projections, *HEAD) if self._projections else ()
        save_file({n: t for n, t in self._tensors().items() if not n.startswith(dropped)}, path)

    def _loss(self, rng: np.random.Generator) -> Tensor:
        """Eq. 7. One output is a two-way softmax: the sigmoid of its logits' difference."""
        self._trunk.load(self._layers)
        rows, labels = [], []
        for index in rng.integers(len(self._surroundings), size=FRAMES_A_STEP):
            pixels, box = _varied(rng, self._surroundings[index], self._trunk.target_side)
            wrong = sampling.negatives(rng, box, 2 * NEGATIVES, 0.5, 1.0)
            wrong = wrong[(centres(wrong).clip(0, len(pixels)) == centres(wrong)).all(1)]
            boxes = np.vstack([sampling.positives(rng, box, POSITIVES, 0.7), wrong[:NEGATIVES]])
            rows.append(self._features(pixels, boxes))
            labels.append(torch.arange(len(boxes)) < POSITIVES)
        x = torch.cat(rows)
        for name in HEAD:
            x = self._linear(name, x)
            if name != HEAD[-1]:
                x = x.relu() * torch.from_numpy(rng.random(x.shape, np.float32) < 0.5) * 2
        return functional.binary_cross_entropy_with_logits(
            x[:, 0].float(), torch.cat(labels).float()
        )

    def _features(self, pixels: Picture, boxes: np.ndarray) -> Tensor:
        """For each box, every map's channels at the rows and columns of its grid."""
        trunk = self._trunk
        shares = 0.5 + trunk.context * ((np.arange(trunk.grid) + 0.5) / trunk.grid - 0.5)
        offsets = np.stack(np.meshgrid(shares, shares), axis=-1).reshape(-1, 2)
        places = (boxes[:, None, :2] + boxes[:, None, 2:] * offsets - 0.5) / (len(pixels) - 1)
        points = torch.from_numpy(places.reshape(-1, 1, 2).clip(0, 1 - 1e-6)).float()
        maps = trunk(pixels)
        for index, name in enumerate(self._projections):
            maps[index] = self._linear(name, maps[index])
        return torch.cat([_read(cells, points) for cells in maps], dim=1).view(len(boxes), -1)

    def _linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(*(one.to(self._dtype) for one in (x, *self._layers[name])))

    def _parameters(self) -> dict[str, Tensor]:
        return {
            f"{name}.{part}": tensor
            for name, layer in self._layers.items()
            for part, tensor in zip(("weight", "bias"), layer, strict=True)
        }

    def _tensors(self) -> dict[str, Tensor]:
        return {name: tensor.detach() for name, tensor in self._parameters().items()}

    def _save_checkpoint(self, path: Path) -> None:
        tensors = self._tensors() | {"losses": torch.tensor(self.losses)}
        for name, parameter in self._parameters().items():
            tensors |= {f"{name}.{k}": v for k, v in self._optimiser.state[parameter].items()}
        with staged(path, overwrite=True) as draft:
            save_file(tensors, draft, {"job": str(self._job)})


def _random_layer(rng: np.random.Generator, shape: tuple[int, ...]) -> Layer:
    """He's initialisation; an output starts near 0."""
    spread = math.sqrt(2 / math.prod(shape[1:])) if shape[0] > 1 else 0.01
    return torch.from_numpy(rng.standard_normal(shape, np.float32)) * spread, torch.zeros(shape[0])


def _within(box: Box, region: Box, side: int) -> Box:
    """`box` in the pixels of a square cut from `region`."""
    return Box.of(np.array(box.moved(-region.x, -region.y)) * side / np.tile(region[2:], 2))


def _varied(rng: np.random.Generator, kept: Surroundings, target_side: int) -> Surroundings:
    """A window with the target off centre, so that its place does not give the label away."""
    side = 16 * round(target_side * _SEEN_REACH / 16) + 1
    middle = kept.box.centre + rng.uniform(-0.5, 0.5, 2) * target_side
    region = Box.of(sampling.from_centres(middle, side * np.exp(rng.uniform(-0.12, 0.12, 2))))
    pixels, box = sampling.cut(kept.pixels, region, (side, side)), _within(kept.box, region, side)
    if rng.random() < 0.5:
        pixels, box = cv2.flip(pixels, 1), box._replace(x=side - box.x - box.w)
    return Surroundings(pixels, box)


def _read(cells: Tensor, points: Tensor) -> Tensor:
    """Bilinear, as grid_sample is, whose gradient takes as long as all the convolutions'."""
    at = points * (len(cells) - 1)
    corners = at.long() + torch.tensor([(0, 0), (1, 0), (0, 1), (1, 1)])
    indices = corners[..., 1] * len(cells) + corners[..., 0]
    weights = (1 - (at - corners).abs()).prod(dim=2)
    table = cells.flatten(0, 1).float()
    return functional.embedding_bag(indices, table, per_sample_weights=weights, mode="sum")
