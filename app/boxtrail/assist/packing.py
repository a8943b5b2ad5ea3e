"""A step as the evidence cache stores it: facts in JSON, and arrays in safetensors."""

import json
from typing import Any

import numpy as np
from safetensors import numpy as tensors

from boxtrail.geometry import Box
from boxtrail.results import (
    Candidates,
    FilterTrace,
    GraphTrace,
    Patch,
    Status,
    Step,
    Thumbnail,
    Update,
)

_TRACES = {kind.__name__: kind for kind in (GraphTrace, FilterTrace)}
_NARROWER: dict[object, type] = {np.dtype(np.float64): np.float32, np.dtype(np.int64): np.int32}


def packed_album(thumbnails: list[Thumbnail]) -> tuple[str, bytes]:
    facts = [(int(item.frame), bool(item.positive), bool(item.by_user)) for item in thumbnails]
    pictures = np.array([item.picture for item in thumbnails], np.uint8)
    return json.dumps(facts), tensors.save({"pictures": pictures})


def arrays_of(step: Step) -> dict[str, np.ndarray]:
    fields = vars(step.candidates) | (vars(step.trace) if step.trace else {})
    return {name: array for name, array in fields.items() if array is not None}


def packed(step: Step, album: str, places: dict[Thumbnail, int]) -> tuple[str, bytes]:
    """Thumbnails that are new to the album are added to `places`."""
    facts = {
        "box": step.box,
        "confidence": step.confidence,
        "status": step.status,
        "patches": [(p.box, p.confidence, p.weight, bool(p.active)) for p in step.patches],
        "global_confidence": step.global_confidence,
        "update": step.update,
        "trace": type(step.trace).__name__,
        "album": album,
    }
    memory = np.array([places.setdefault(item, len(places)) for item in step.memory], np.int32)
    small = {
        name: np.ascontiguousarray(array, _NARROWER.get(array.dtype))
        for name, array in (arrays_of(step) | {"memory": memory}).items()
    }
    return json.dumps(facts, default=float), tensors.save(small)


def unpacked(facts: Any, arrays: dict[str, np.ndarray], album: list[Thumbnail]) -> Step:
    candidates = Candidates(
        arrays.pop("boxes"), arrays.pop("scores"), arrays.pop("deduced_labels", None)
    )
    memory = tuple(album[place] for place in arrays.pop("memory").tolist())
    return Step(
        Box(*facts["box"]),
        facts["confidence"],
        Status(facts["status"]),
        candidates,
        tuple(Patch(Box(*box), *figures) for box, *figures in facts["patches"]),
        facts["global_confidence"],
        Update(facts["update"]),
        _TRACES[facts["trace"]](**arrays) if facts["trace"] in _TRACES else None,
        memory,
    )
