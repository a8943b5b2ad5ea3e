"""A benchmark's results as tables to read, curves to plot and JSON to keep."""

import json
import os
import platform
from collections.abc import Mapping, Sequence
from statistics import stdev
from typing import NamedTuple

from boxtrail import __version__
from boxtrail.evaluation import metrics
from boxtrail.evaluation.benchmark import Figures, Result, with_attributes
from boxtrail.evaluation.dataset import Clip
from boxtrail.formats.wording import counted

_PLOTS = {
    "success": ("Overlap threshold", metrics.OVERLAP_LIMITS),
    "precision": ("Centre error threshold (px)", metrics.ERROR_LIMITS),
}


class Chart(NamedTuple):
    title: str
    axes: tuple[str, str]
    xs: Sequence[float]
    curves: dict[str, Sequence[float]]


def summary(results: Sequence[Result]) -> str:
    rows = {result.entrant.title: _cells(result.figures) for result in results}
    for result, cells in zip(results, rows.values(), strict=True):
        for name in cells:
            values = [run[name] for run in result.by_seed.values() if run.get(name) is not None]
            if len(values) > 1:
                cells[name] += f" ± {stdev(values):.{_decimals(result.figures[name])}f}"
    return _table(rows)


def as_markdown(results: Sequence[Result], clips: Sequence[Clip]) -> str:
    sections = {}
    for attribute, names in with_attributes(clips).items():
        rows = {one.entrant.title: _cells(one.by_attribute[attribute]) for one in results}
        sections[f"Attribute {attribute} ({counted(len(names), 'sequence')})"] = _table(rows)
    for result in results:
        rows = {name: _cells(figures) for name, figures in result.by_clip.items()}
        sections[result.entrant.title] = _table(rows)
    sections[f"Overall ({counted(len(clips), 'sequence')})"] = summary(results)
    return "\n\n".join(f"## {title}\n\n{table}" for title, table in sections.items())


def charts(results: Sequence[Result], clips: Sequence[Clip]) -> dict[str, Chart]:
    """By file name: OTB's two plots, for all clips and for each attribute. Scores are in [ ]."""
    groups = {"": [clip.name for clip in clips], **with_attributes(clips)}
    found = {}
    for attribute, names in groups.items():
        rows = {one.entrant.title: one.by_attribute.get(attribute, one.figures) for one in results}
        for kind, (axis, limits) in _PLOTS.items():
            curves = {
                f"{title} [{figures[kind]:.3f}]": figures[f"{kind} curve"]
                for title, figures in rows.items()
                if kind in figures
            }
            title = f"{kind.title()}, {attribute or 'one pass'} ({counted(len(names), 'sequence')})"
            if curves:
                chart = Chart(title, (axis, "Share of frames"), limits.tolist(), curves)
                found[f"{kind}-{attribute}" if attribute else kind] = chart
    return found


def as_json(results: Sequence[Result], clips: Sequence[Clip]) -> str:
    record = {
        "boxtrail": __version__,
        "computer": {"platform": platform.platform(), "processors": os.cpu_count()},
        "frames": {clip.name: len(clip.truth) for clip in clips},
        "results": [
            {
                "title": entrant.title,
                "tracker": entrant.name,
                "preset": entrant.preset,
                "settings": dict(entrant.values),
                "figures": figures,
                "seeds": by_seed,
                "sequences": by_clip,
                "attributes": by_attribute,
            }
            for entrant, figures, by_seed, by_clip, by_attribute in results
        ],
    }
    return json.dumps(record, indent=1, ensure_ascii=False) + "\n"


def _cells(figures: Figures) -> dict[str, str]:
    numbers = {name: value for name, value in figures.items() if isinstance(value, float)}
    return {name: f"{value:.{_decimals(value)}f}" for name, value in numbers.items()}


def _decimals(value: float) -> int:
    return 3 if value < 1 else 2 if value < 10 else 1


def _table(rows: Mapping[str, Mapping[str, str]]) -> str:
    columns = list(dict.fromkeys(name for row in rows.values() for name in row))
    cells = [["", *columns]]
    cells += [
        [title.replace("|", r"\|"), *(row.get(name, "") for name in columns)]
        for title, row in rows.items()
        if row
    ]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (
        " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)])
        for row in cells
    )
    return "\n".join(f"| {line} |" for line in lines)
