"""Where the networks run, and in which number format."""

import torch

from boxtrail.errors import InputError

_THREADS = torch.get_num_threads()
_HEAVY_PIXELS = 1_500_000


def share_cores(size: tuple[int, int]) -> None:
    """Leave a core to the decoding of a large video: torch's threads would all wait for it."""
    spared = size[0] * size[1] > _HEAVY_PIXELS
    torch.set_num_threads(max(_THREADS - spared, 1))


def choose_device(name: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available, "mps": torch.mps.is_available, "cpu": lambda: True}
    if name == "auto":
        name = next(kind for kind, is_present in present.items() if is_present())
    elif not present[name]():
        raise InputError(f"This computer has no {name} device that PyTorch can use; choose cpu.")
    return torch.device(name)


def choose_dtype(precision: str) -> torch.dtype:
    """For work on the processor. Emulated bfloat16 is many times slower than float32."""
    if precision == "auto":
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
        return torch.bfloat16 if native and torch.backends.mkldnn.is_available() else torch.float32
    return getattr(torch, precision)
