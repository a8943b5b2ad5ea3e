"""One frame's work in each tracker, stage by stage: a sentence, its equation, its real figures."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from boxtrail.geometry import centres, overlap
from boxtrail.results import FilterTrace, GraphTrace, Step, Update


class Stage(NamedTuple):
    sentence: str
    equation: str
    """HTML."""
    source: str
    """Where the paper has the equation."""
    figures: Callable[[Step], str]
    overlays: tuple[str, ...]
    view: str


def _graph(step: Step) -> tuple[GraphTrace, np.ndarray]:
    assert isinstance(step.trace, GraphTrace) and step.candidates.deduced_labels is not None
    return step.trace, step.candidates.deduced_labels


def _filter(step: Step) -> FilterTrace:
    assert isinstance(step.trace, FilterTrace)
    return step.trace


def _scatter(step: Step) -> str:
    across, down = np.ptp(centres(step.candidates.boxes), axis=0)
    count = len(step.candidates.boxes)
    return f"{count:,} boxes, with their centres spread over {across:.0f} × {down:.0f} pixels."


def _labels(step: Step) -> str:
    trace, labels = _graph(step)
    return (
        f"{len(trace.labels):,} labelled samples and {len(trace.edges):,} edges. Candidates: "
        f"{(labels > 0.5).sum()} target, {(labels <= 0.5).sum()} background, "
        f"{np.isnan(labels).sum()} unreached."
    )


def _agreement(step: Step) -> str:
    trace, labels = _graph(step)
    trained = "The networks train" if step.update else "The networks do not train"
    reached = ~np.isnan(labels)
    if not reached.any():
        return f"{trained} on this frame. No candidate has a deduced label."
    y, p = labels[reached], trace.model_scores[reached, 0]
    return (
        f"{trained} on this frame. The global one agrees with "
        f"{np.mean((y > 0.5) == (p > 0.5)):.0%} of the {len(y)} deduced labels."
    )


def _scores(step: Step) -> str:
    scores = step.candidates.scores
    return (
        f"Scores run from {scores.min():.2f} to {scores.max():.2f}; "
        f"{(scores > 0.5).sum():,} of {len(scores):,} are above 0.5."
    )


def _choice(step: Step) -> str:
    boxes, scores = step.candidates.boxes, step.candidates.scores
    return (
        f"The best candidate scores {scores.max():.2f} and overlaps the final box by "
        f"{overlap(boxes[scores.argmax()], step.box):.2f}. Confidence {step.confidence:.2f}: "
        f"{step.status}."
    )


def _errors(step: Step) -> str:
    trace = _filter(step)
    errors = np.abs(trace.patches.astype(float) - trace.reconstructions).mean(axis=(1, 2))
    return "Mean error of each, in grey levels: " + ", ".join(f"{e:.0f}" for e in errors) + "."


def _matrix(step: Step) -> str:
    rows, columns = _filter(step).confidences.shape
    confidences = ", ".join(f"{patch.confidence:.2f}" for patch in step.patches)
    return f"T is {rows:,} × {columns}. The networks' confidences: {confidences}."


def _weights(step: Step) -> str:
    active = sum(patch.active for patch in step.patches)
    weights = ", ".join(f"{patch.weight:.2f}" for patch in step.patches)
    return f"{active} of {len(step.patches)} patches are active. Weights: {weights}."


def _estimate(step: Step) -> str:
    weights = np.sort(_filter(step).particle_weights)[::-1]
    carrying = int(np.searchsorted(weights.cumsum(), 0.9 * weights.sum())) + 1
    return (
        f"{carrying:,} of {len(weights):,} particles carry 90% of the weight. "
        f"Confidence {step.confidence:.2f}: {step.status}."
    )


def _training(step: Step) -> str:
    frozen = sum(not patch.active for patch in step.patches)
    return (
        f"Frozen networks: {frozen}. "
        + {
            Update.NONE: "None trains on this frame.",
            Update.ROUTINE: "The active ones train on this frame.",
            Update.GLOBAL: "This frame has a global update.",
        }[Update(step.update)]
    )


_MRCNN = {
    "sample": Stage(
        "The target cannot have gone far, so boxes are scattered round the place where it is "
        "expected. Each is a candidate, and none has a label yet.",
        "s<sub>t</sub> ~ p(s<sub>t</sub> | s<sub>t−1</sub>)",
        "eq. 12",
        _scatter,
        ("samples",),
        "samples",
    ),
    "propagate": Stage(
        "Candidates and labelled samples from earlier frames are joined to those nearest in "
        "colour. Labels flow along the edges until each is the weighted mean of its neighbours'.",
        "w<sub>ij</sub> = exp(−‖x<sub>i</sub> − x<sub>j</sub>‖² / δ)<br>"
        "y<sub>u</sub> = −L<sub>uu</sub><sup>−1</sup> L<sub>ul</sub> y<sub>l</sub>",
        "eq. 2, 6",
        _labels,
        ("labels",),
        "spread",
    ),
    "update": Stage(
        "Every few frames the networks learn from the labelled samples in memory and, with weight "
        "λ, from the deduced labels. Unless “Update before choosing” is on, they first wait for "
        "this frame's box.",
        "L = (1 − λ) L<sub>l</sub> + λ L<sub>u</sub>",
        "eq. 7–9",
        _agreement,
        ("labels",),
        "memory",
    ),
    "score": Stage(
        "One network scores each whole candidate and four score its corners, so a partly covered "
        "target still scores well. The paper gives every corner the weight γ/4.",
        "s<sub>f</sub> = (1 − γ) s<sub>g</sub> + Σ<sub>i</sub> w<sub>i</sub> s<sub>i</sub>,"
        "&nbsp;&nbsp; Σ<sub>i</sub> w<sub>i</sub> = γ",
        "eq. 13",
        _scores,
        ("candidates",),
        "patches",
    ),
    "choose": Stage(
        "The best candidates say where the target is, and box regression fits the edges. If the "
        "tracker is sure, samples on and round that box join its memory.",
        "ŝ<sub>t</sub> = argmax p(s<sub>t</sub> | o<sub>1:t</sub>)",
        "eq. 11",
        _choice,
        ("best", "box", "truth"),
        "best",
    ),
}

_MDT = {
    "predict": Stage(
        "Each particle is a guess at the target's box. The heavy ones of the last frame are "
        "copied, moved on at the target's speed, and shaken by noise.",
        "s<sub>k</sub> = s<sub>k−1</sub> + (s<sub>k−1</sub> − s<sub>k−2</sub>) + N(0, G)",
        "eq. 8",
        _scatter,
        ("samples",),
        "samples",
    ),
    "encode": Stage(
        "A box is shrunk to 32 × 32 grey pixels and cut into five patches. Each has its own "
        "autoencoder, which learnt its features by rebuilding noisy patches of this video.",
        "h = sigm(W x + b),&nbsp;&nbsp; x′ = sigm(W′ h + b′)",
        "eq. 1–2",
        _errors,
        ("patches", "box"),
        "reconstructions",
    ),
    "score": Stage(
        "A classifier on each autoencoder says how much its patch looks like the target's, for "
        "every particle. A network's confidence is the highest value in its column.",
        "T = (t<sub>i</sub><sup>j</sup>),&nbsp;&nbsp; "
        "c<sub>j</sub> = max<sub>i</sub> t<sub>i</sub><sup>j</sup>",
        "eq. 9",
        _matrix,
        ("candidates",),
        "search",
    ),
    "weigh": Stage(
        "A network less confident than η is frozen and weighs nothing. The others share the "
        "weight, and one whose good particles gather at the estimate (fitness q) gains.",
        "w<sub>j</sub> ← (1 − α) w<sub>j</sub> + α q<sub>j</sub> / Σ q",
        "eq. 10–12",
        _weights,
        ("patches", "box"),
        "patches",
    ),
    "estimate": Stage(
        "Each particle is weighed by its patches' scores. The new box is the weighted mean of "
        "them all, so it need not be any one of them.",
        "ŝ<sub>k</sub> = Σ<sub>i</sub> w<sub>k</sub><sup>i</sup> s<sub>k</sub><sup>i</sup>",
        "eq. 5–7",
        _estimate,
        ("best", "box", "truth"),
        "best",
    ),
    "update": Stage(
        "Every few frames the active networks train on their memory; frozen ones rest, so they do "
        "not learn what covers the target. If too few stay active, a global update may train all.",
        "N<sub>active</sub> / 5 &lt; ξ",
        "section 3.3",
        _training,
        ("patches", "box"),
        "memory",
    ),
}

STAGES = {"mrcnn": _MRCNN, "mdt": _MDT}
"""By tracker, then by name, in order."""
