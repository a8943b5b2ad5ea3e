"""`boxtrail bench`: measure trackers on footage with true boxes, beside their peers."""

from collections.abc import Sequence
from pathlib import Path

import click

from boxtrail.cli.options import setting_sweeps
from boxtrail.cli.progress import progress_bar
from boxtrail.errors import InputError
from boxtrail.evaluation.benchmark import PROTOCOLS, run_benchmark
from boxtrail.evaluation.dataset import find_clips
from boxtrail.evaluation.entrants import PEERS, entrants_for
from boxtrail.evaluation.report import as_json, as_markdown, charts, summary
from boxtrail.storage import check_writable, staged
from boxtrail.trackers import TITLES
lazy from boxtrail.drawing.curves import save_curves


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
@click.option("--frames", type=click.IntRange(2), metavar="N", help="Use only the first N of each.")
@click.option("--seed", "seeds", multiple=True, default=(0,), type=click.IntRange(0), metavar="N")
@click.option("--preset", default="default", type=click.Choice(["default", "paper"]))
@click.option("--weights", multiple=True, metavar="PATH", help='MR-CNN weights; "" is the default.')
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE[,VALUE...]",
    help="Change a setting. Several values give a row each.",
)
@click.option("--each", is_flag=True, help="Also print figures by attribute and by sequence.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="JSON file.")
@click.option(
    "--report",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder for all tables, the JSON, and one-pass's success and precision plots.",
)
@click.option("--overwrite", is_flag=True, help="Replace the JSON file if it exists.")
def command(
    dataset: Path,
    trackers: Sequence[str],
    protocols: Sequence[str],
    sequences: Sequence[str],
    frames: int | None,
    seeds: Sequence[int],
    preset: str,
    weights: Sequence[str],
    assignments: Sequence[str],
    each: bool,
    output: Path | None,
    report: Path | None,
    overwrite: bool,
) -> None:
    """Measure trackers on an OTB-style folder.

    Each sequence is a folder with groundtruth_rect.txt, video.mp4 or img/, and optionally
    attrs.txt. The options --tracker, --protocol, --sequence, --seed, --weights and --set can be
    repeated. With several seeds, a figure is their mean ± their standard deviation.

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
      boxtrail bench otb --protocol all --seed 0 --seed 1 --report figures
      boxtrail bench otb --tracker mrcnn --set neighbours=0,3,5,7,10
      boxtrail bench otb --protocol corrections-0.5 --protocol restarts-0.5
    """
    if output:
        check_writable(output, overwrite)
    if report:
        check_writable(report, overwrite=False)
        if output and report.resolve() in (output.resolve(), *output.resolve().parents):
            raise InputError("The report has the JSON already; leave out -o, or put it elsewhere.")
    sweeps = setting_sweeps([*assignments, *(f"weights={path}" for path in weights)])
    entrants = list(entrants_for(list(dict.fromkeys(trackers)), preset, sweeps))
    clips = [clip.first(frames) for clip in find_clips(dataset, sequences)]
    with progress_bar("Downloading weights", "bytes") as progress:
        for entrant in entrants:  # a bad setting or file is refused before any work
            entrant.create(0, progress)
    chosen = [name for name in PROTOCOLS if name in protocols or "all" in protocols]
    with progress_bar("Measuring") as progress:
        results = run_benchmark(clips, entrants, chosen, sorted(set(seeds)), progress)
    click.echo(as_markdown(results, clips) if each else summary(results))
    if output:
        with staged(output, overwrite) as draft:
            draft.write_text(as_json(results, clips), "utf-8")
    if report:
        with staged(report) as draft:
            draft.mkdir()
            (draft / "figures.json").write_text(as_json(results, clips), "utf-8")
            (draft / "figures.md").write_text(as_markdown(results, clips) + "\n", "utf-8")
            for name, chart in charts(results, clips).items():
                save_curves(draft / f"{name}.png", *chart)
