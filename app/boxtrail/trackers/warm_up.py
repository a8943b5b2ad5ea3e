"""Loads torch ahead of need, keeping other Python threads running meanwhile."""

import ctypes
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path


def load_torch() -> None:
    spec = find_spec("torch")
    if sys.platform == "linux" and spec and spec.origin:
        # An import holds the GIL while a library loads; a call through ctypes does not.
        for name in ("libtorch_global_deps.so", "libtorch.so"):
            library = Path(spec.origin).with_name("lib") / name
            ctypes.CDLL(None).dlopen(bytes(library), os.RTLD_NOW)
    import_module("boxtrail.trackers.mrcnn.tracker")
