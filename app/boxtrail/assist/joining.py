"""Join a forward and a backward path over the same frames into one steady path."""

import numpy as np

from boxtrail.geometry import overlap
from boxtrail.project.rows import Rows, has_box, joined, pick, with_columns
from boxtrail.trackers.states import to_boxes, to_states

BLEND_ABOVE = 0.5
"""Paths that overlap this much are on the same thing, and are averaged."""
ARRIVED_ABOVE = 0.3
SIZE_STEADINESS, NEAR_FRAMES = 0.25, 31
"""Between keyframes this near, the size goes this much of the way to a steady change."""
SWITCH_COST = 4.0
"""Of changing between paths that do not overlap at all, in frames of zero confidence."""


def join_paths(forward: Rows, backward: Rows) -> Rows:
    """`forward` is right on the first frame and `backward` on the last; so is the result."""
    agreement = overlap(forward["box"], backward["box"])
    count = len(forward)
    takes_backward = _choices(forward, backward, agreement)
    rows = pick(joined([forward, backward]), np.arange(count) + count * takes_backward)

    # Error grows with the distance from a path's own keyframe.
    share = np.linspace(0, 1, count)[:, None]
    blended = (1 - share) * forward["box"] + share * backward["box"]
    boxes = np.where((agreement > BLEND_ABOVE)[:, None], blended, rows["box"])
    both = has_box(forward) & has_box(backward)
    return with_columns(rows, box=boxes, disagreement=np.where(both, 1 - agreement, 0))


def join_passes(forward: Rows, backward: Rows) -> Rows:
    """As `join_paths`, for passes that each went on to the other's keyframe."""
    share = np.linspace(0, 1, len(forward))[:, None]
    first, last = to_states(forward["box"][0]), to_states(backward["box"][-1])
    rows = join_paths(_arriving(forward, -1, last, share), _arriving(backward, 0, first, 1 - share))
    states, straight = to_states(rows["box"]), first + share * (last - first)
    steadiness = SIZE_STEADINESS * min(NEAR_FRAMES / len(rows), 1)
    states[:, 2:] += steadiness * (straight - states)[:, 2:]
    return with_columns(rows, box=to_boxes(states))


def _arriving(path: Rows, end: int, keyframe: np.ndarray, share: np.ndarray) -> Rows:
    """A path that ends near its keyframe has drifted: that miss is taken out along the way."""
    states = to_states(path["box"])
    if overlap(path["box"][end], to_boxes(keyframe)) < ARRIVED_ABOVE:
        return path
    return with_columns(path, box=to_boxes(states + share * (keyframe - states[end])))


def _choices(forward: Rows, backward: Rows, agreement: np.ndarray) -> np.ndarray:
    """The cheapest way over from one path to the other (Viterbi): 1 where it is on `backward`."""
    doubt = np.column_stack(
        [
            np.where(has_box(p), 1 - np.nan_to_num(p["confidence"], nan=1), 1)
            for p in (forward, backward)
        ]
    )
    either_lost = ~(has_box(forward) & has_box(backward))
    switch = SWITCH_COST * np.where(either_lost, 0.25, 1 - agreement)
    cost, switched = (0.0, np.inf), []
    for (first, second), price in zip(doubt[1:].tolist(), switch[1:].tolist(), strict=True):
        switched.append((cost[1] + price < cost[0], cost[0] + price < cost[1]))
        cost = min(cost[0], cost[1] + price) + first, min(cost[1], cost[0] + price) + second
    choices = [1]
    for options in reversed(switched):
        choices.append(choices[-1] ^ options[choices[-1]])
    return np.array(choices[::-1])
