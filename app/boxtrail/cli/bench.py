"""`boxtrail bench`: measure trackers on footage with true boxes, beside their peers."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import click

from boxtrail.cli.progress import progress_bar
from boxtrail.errors import InputError
from boxtrail.evaluation.benchmark import PROTOCOLS, run_benchmark
from boxtrail.evaluation.dataset import find_clips
from boxtrail.evaluation.entrants import PEERS, Entrant
from boxtrail.evaluation.report import as_json, table
from boxtrail.storage import refuse_existing, staged
from boxtrail.trackers import TITLES, settings_class


@click.command("bench")
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--tracker",
    "trackers",
    multiple=True,
    default=("mrcnn", *PEERS),
    show_default=True,
    type=click.Choice([*TITLES, *PEERS], case_sensitive=False),
)
@click.option(
    "--protocol",
    "protocols",
    multiple=True,
    default=("corrections-0.5", "one-pass", "speed"),
    show_default=True,
    metavar="NAME",
    type=click.Choice([*PROTOCOLS, "all"], case_sensitive=False),
    help=f"One of {', '.join(PROTOCOLS)}, or all.",
)
@click.option("--sequence", "sequences", multiple=True, metavar="NAME", help="* matches anything.")
@click.option("--seed", "seeds", multiple=True, default=(0,), type=click.IntRange(0), metavar="N")
@click.option("--preset", default="default", type=click.Choice(["default", "paper"]))
@click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="NAME=VALUE[,VALUE...]",
    help="Change a setting. Several values give a row each.",
)
@click.option("--each", is_flag=True, help="Also print each sequence's figures.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="JSON file.")
@click.option("--overwrite", is_flag=True, help="Replace the JSON file if it exists.")
def command(
    dataset: Path,
    trackers: Sequence[str],
    protocols: Sequence[str],
    sequences: Sequence[str],
    seeds: Sequence[int],
    preset: str,
    changes: Sequence[str],
    each: bool,
    output: Path | None,
    overwrite: bool,
) -> None:
    """Measure trackers on an OTB-style folder.

    Each sequence is a folder with groundtruth_rect.txt, and video.mp4 or img/. The options
    --tracker, --protocol, --sequence, --seed and --set can be repeated.

    \b
    corrections  per 100 frames, when the true box is handed over below that overlap
    restarts     the same, but the tracker starts afresh instead of being taught
    one-pass     success and precision from the first box; doubt is how well low
                 confidence marks a miss (the area under the ROC curve)
    fill         frames under overlap 0.7, with a true box on every 30th
    covered      how often a covered quadrant's patch is the least confident
    speed        on each sequence's first 80 frames

    \b
    Examples:
      boxtrail bench otb --protocol all --seed 0 --seed 1 -o figures.json
      boxtrail bench otb --tracker mrcnn --set neighbours=0,3,5,7,10
    """
    if output:
        refuse_existing(output, overwrite)
    entrants = list(_entrants(list(dict.fromkeys(trackers)), preset, changes))
    clips = find_clips(dataset, sequences)
    chosen = [name for name in PROTOCOLS if name in protocols or "all" in protocols]
    with progress_bar("Measuring") as progress:
        results = run_benchmark(clips, entrants, chosen, sorted(set(seeds)), progress)
    for result in results if each else ():
        click.echo(f"{result.entrant.title}\n\n{table(result.by_clip)}\n")
    click.echo(table({result.entrant.title: result.figures for result in results}))
    if output:
        with staged(output, overwrite) as draft:
            draft.write_text(as_json(results), "utf-8")


def _entrants(names: list[str], preset: str, changes: Sequence[str]) -> Iterator[Entrant]:
    """A row for each combination of values, for each tracker that has those settings."""
    texts = {name: values.split(",") for name, _, values in (c.partition("=") for c in changes)}
    kinds = {name: settings_class(name) for name in names if name in TITLES}
    known = dict.fromkeys(setting for kind in kinds.values() for setting in kind.about())
    if unknown := texts.keys() - known:
        choices = f"choose from {', '.join(known)}" if known else "the peers have none"
        raise InputError(f"There is no setting {min(unknown)!r}; {choices}.")
    for name in names:
        if name not in kinds:
            yield Entrant(name)
            continue
        kind = kinds[name]
        sweeps = [
            [(setting, _parsed(setting, text, getattr(kind, setting))) for text in values]
            for setting, values in texts.items()
            if setting in kind.about()
        ]
        for combination in product(*sweeps):
            kind.build(preset, **dict(combination))  # a bad value is refused before any work
            yield Entrant(name, preset, dict(combination))


def _parsed(setting: str, text: str, default: Any) -> Any:
    try:
        return click.types.convert_type(type(default))(text)
    except click.BadParameter as error:
        raise InputError(f"The setting {setting}: {error.message}") from None
