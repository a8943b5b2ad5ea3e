"""Gets a tracker ready ahead of need, keeping other Python threads running meanwhile."""

import ctypes
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from boxtrail.trackers import create_tracker
lazy from boxtrail.trackers.mrcnn.weights import cached_weights


def load_torch() -> None:
    spec = find_spec("torch")
    if sys.platform == "linux" and spec and spec.origin:
        # An import holds the GIL while a library loads; a call through ctypes does not.
        for name in ("libtorch_global_deps.so", "libtorch.so"):
            library = Path(spec.origin).with_name("lib") / name
            ctypes.CDLL(None).dlopen(bytes(library), os.RTLD_NOW)
    import_module("boxtrail.trackers.mrcnn.tracker")


def rehearse() -> None:
    """The first box of all also pays for reading the weights and compiling the convolutions."""
    if cached_weights():
        noise = np.random.default_rng(0).integers(256, size=(128, 128, 3), dtype=np.uint8)
        create_tracker("mrcnn", device="cpu").start(noise, (48, 48, 32, 32))
