"""Where the networks run, and in which number format."""

import torch

from boxtrail.errors import InputError

_THREADS = torch.get_num_threads()
_HEAVY_BYTES = 4_500_000
_spared = False


def share_cores(decoded: float) -> None:
    """Leave a core to decoding when it makes many bytes a step, or torch's threads all wait."""
    global _spared
    if _spared != (decoded > _HEAVY_BYTES):
        _spared = not _spared
        torch.set_num_threads(max(_THREADS - _spared, 1))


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


def has_int8(device: torch.device) -> bool:
    """Whether oneDNN's integer convolutions are there, on a processor that is quick at them."""
    return (
        device.type == "cpu"
        and bool(torch.cpu.get_capabilities().get("avx2"))
        and torch.backends.mkldnn.is_available()
        and hasattr(torch.ops.onednn, "qconv_pointwise")
    )
