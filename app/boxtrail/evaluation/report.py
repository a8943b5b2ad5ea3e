"""A benchmark's results as a table to read and as JSON to keep."""

import json
import os
import platform
from collections.abc import Mapping, Sequence

from boxtrail import __version__
from boxtrail.evaluation.benchmark import Figures, Result


def table(rows: Mapping[str, Figures]) -> str:
    """Markdown: a row for each title, and a column for each figure that is one number."""
    numbers = (name for row in rows.values() for name in row if isinstance(row[name], float))
    columns = list(dict.fromkeys(numbers))
    cells = [["", *columns]]
    cells += [[title, *(_number(row.get(name)) for name in columns)] for title, row in rows.items()]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (
        " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells
    )
    return "\n".join(f"| {line} |" for line in lines)


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.{3 if value < 1 else 2 if value < 10 else 1}f}"


def as_json(results: Sequence[Result]) -> str:
    record = {
        "boxtrail": __version__,
        "computer": {"platform": platform.platform(), "processors": os.cpu_count()},
        "results": [
            {
                "title": entrant.title,
                "tracker": entrant.name,
                "preset": entrant.preset,
                "settings": dict(entrant.values),
                "figures": figures,
                "seeds": by_seed,
                "sequences": by_clip,
            }
            for entrant, figures, by_seed, by_clip in results
        ],
    }
    return json.dumps(record, indent=1, ensure_ascii=False) + "\n"
