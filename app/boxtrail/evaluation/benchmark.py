"""Every entrant through every protocol, clip by clip, so that all meet the same conditions."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from boxtrail.assist.plans import Pictures
from boxtrail.evaluation import metrics, protocols
from boxtrail.evaluation.dataset import Clip, present
from boxtrail.evaluation.entrants import Entrant
from boxtrail.geometry import overlap
from boxtrail.results import Progress, no_progress
from boxtrail.trackers import Tracker

MISS_OVERLAP = 0.3
GOOD_OVERLAP = 0.7

Figures = dict[str, Any]
"""By name: numbers, None where one is undefined, and curves as lists."""


class Protocol(NamedTuple):
    measure: Callable[[Entrant, int, Pictures, np.ndarray], Any]
    """One seed on one clip; None if the protocol does not apply to the entrant."""
    summarise: Callable[[list[Any]], Figures]
    """Of any number of clips."""


def _one_pass(entrant: Entrant, seed: int, pictures: Pictures, truth: np.ndarray) -> Any:
    if entrant.name == "linear":
        return None
    boxes, confidences = protocols.one_pass(entrant.create(seed), pictures, truth)
    each_frame = overlap(boxes, truth), metrics.centre_errors(boxes, truth), confidences
    return np.stack(each_frame)[:, present(truth)]


def _accuracy(clips: list[np.ndarray]) -> Figures:
    success = np.mean([metrics.success_curve(clip[0]) for clip in clips], axis=0)
    precision = np.mean([metrics.precision_curve(clip[1]) for clip in clips], axis=0)
    overlaps, _, confidences = np.hstack(clips)
    return {
        "success": success.mean(),
        "precision": precision[metrics.PRECISE_PIXELS],
        "overlap": np.mean([clip[0].mean() for clip in clips]),
        "centre error": np.mean([clip[1].mean() for clip in clips]),
        "doubt": metrics.doubt_score(confidences, overlaps < MISS_OVERLAP),
        "success curve": success.tolist(),
        "precision curve": precision.tolist(),
    }


def _corrections(
    least: float, teach: bool, entrant: Entrant, seed: int, pictures: Pictures, truth: np.ndarray
) -> Any:
    if not (teach or entrant.ours):
        return None
    if entrant.name == "linear":
        frames = protocols.linear_corrections(truth, least)
    else:
        frames = protocols.corrections(entrant.create(seed), pictures, truth, least, teach)
    return 100 * len(frames), len(truth)


def _fill(entrant: Entrant, seed: int, pictures: Pictures, truth: np.ndarray) -> Any:
    tracker = None if entrant.name == "linear" else entrant.create(seed)
    overlaps = protocols.fill(tracker, pictures, truth)
    return (100 * np.mean(overlaps < GOOD_OVERLAP), 1) if len(overlaps) else None


def _covered(entrant: Entrant, seed: int, pictures: Pictures, truth: np.ndarray) -> Any:
    tracker = entrant.create(seed)
    hits = protocols.covered_patch(tracker, pictures, truth) if isinstance(tracker, Tracker) else []
    return (100 * sum(hits), len(hits)) if hits else None


def _speed(entrant: Entrant, seed: int, pictures: Pictures, truth: np.ndarray) -> Any:
    if entrant.name == "linear":
        return None
    return protocols.speed(entrant.create(seed), pictures, truth)


def _ratio(name: str) -> Callable[[list[Any]], Figures]:
    """For measurements that are a numerator and a denominator, pooled over the clips."""
    return lambda clips: {name: np.divide(*np.sum(clips, axis=0))}


PROTOCOLS = {
    **{
        f"{kind}-{least}": Protocol(partial(_corrections, least, teach), _ratio(f"{kind} {least}"))
        for kind, teach in (("corrections", True), ("restarts", False))
        for least in (0.5, GOOD_OVERLAP)
    },
    "one-pass": Protocol(_one_pass, _accuracy),
    "fill": Protocol(_fill, _ratio("fill %")),
    "covered": Protocol(_covered, _ratio("covered %")),
    "speed": Protocol(_speed, _ratio("frames/s")),
}


class Result(NamedTuple):
    entrant: Entrant
    figures: Figures
    """The mean of `by_seed`."""
    by_seed: dict[int, Figures]
    by_clip: dict[str, Figures]
    by_attribute: dict[str, Figures]


def run_benchmark(
    clips: Sequence[Clip],
    entrants: Sequence[Entrant],
    chosen: Sequence[str],
    seeds: Sequence[int] = (0,),
    progress: Progress = no_progress,
) -> list[Result]:
    """`chosen` names `PROTOCOLS`. Peers involve no chance, so they run with the first seed only."""
    trials = [
        (index, seed, name)
        for (index, entrant), name in product(enumerate(entrants), chosen)
        for seed in (seeds if entrant.ours else seeds[:1])
    ]
    measured: dict[tuple[int, int, str], dict[str, Any]] = defaultdict(dict)
    done, total = 0, len(trials) * sum(len(clip.truth) for clip in clips)
    for clip in clips:
        with clip.open() as video:
            for index, seed, name in trials:
                outcome = PROTOCOLS[name].measure(entrants[index], seed, video, clip.truth)
                if outcome is not None:
                    measured[index, seed, name][clip.name] = outcome
                progress(done := done + len(clip.truth), total)

    def figures(index: int, seed: int, names: list[str]) -> Figures:
        found: Figures = {}
        for name in chosen:
            if outcomes := [one for at, one in measured[index, seed, name].items() if at in names]:
                found |= PROTOCOLS[name].summarise(outcomes)
        return found

    def over(index: int, groups: dict[str, list[str]]) -> dict[str, Figures]:
        return {
            title: _mean([found for seed in seeds if (found := figures(index, seed, names))])
            for title, names in groups.items()
        }

    results, names = [], [clip.name for clip in clips]
    for index, entrant in enumerate(entrants):
        by_seed = {seed: found for seed in seeds if (found := figures(index, seed, names))}
        by_clip = over(index, {name: [name] for name in names})
        by_attribute = over(index, with_attributes(clips))
        overall = _mean(list(by_seed.values()))
        results.append(Result(entrant, overall, by_seed, by_clip, by_attribute))
    csrt = next((result.figures for result in results if result.entrant.name == "csrt"), {})
    for result in results:
        if "frames/s" in csrt and "frames/s" in result.figures:
            result.figures["× CSRT"] = result.figures["frames/s"] / csrt["frames/s"]
    return results


def with_attributes(clips: Sequence[Clip]) -> dict[str, list[str]]:
    """For each attribute, the names of the clips that have it."""
    attributes = sorted({attribute for clip in clips for attribute in clip.attributes})
    return {one: [clip.name for clip in clips if one in clip.attributes] for one in attributes}


def _mean(runs: list[Figures]) -> Figures:
    means: Figures = {}
    for name in runs[0] if runs else ():
        values = [run[name] for run in runs if run[name] is not None]
        means[name] = np.mean(values, axis=0).tolist() if values else None
    return means
