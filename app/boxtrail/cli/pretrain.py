"""`boxtrail pretrain`: adapt MR-CNN's network to annotated footage."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import click

from boxtrail.cli.progress import print_notes, progress_bar
from boxtrail.errors import InputError
from boxtrail.evaluation.examples import find_labelled, read_examples
from boxtrail.storage import check_writable, staged
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
lazy from boxtrail.trackers.mrcnn.pretraining import Pretraining


@click.command("pretrain")
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT.safetensors",
    type=click.Path(dir_okay=False, path_type=Path),
)
@click.option(
    "--network",
    default="resnet18",
    type=click.Choice(["resnet18", "table1"]),
    help="The default tracker's, or the paper's Table I for the paper preset.",
)
@click.option("--steps", default=1000, show_default=True, type=click.IntRange(1), metavar="N")
@click.option("--weights", default="", metavar="PATH", help="Earlier weights to go on from.")
@click.option("--seed", default=0, metavar="N", help="The same seed repeats a run.")
@click.option(
    "--device", default="auto", type=click.Choice(MrcnnSettings.about()["device"].choices)
)
@click.option("--overwrite", is_flag=True, help="Replace OUT, or another run's checkpoint.")
def command(
    sources: Sequence[Path],
    output: Path,
    network: str,
    steps: int,
    weights: str,
    seed: int,
    device: str,
    overwrite: bool,
) -> None:
    """Pre-train MR-CNN on OTB-style folders or finished projects.

    Name the result with --weights, or in the window's settings. An interrupted run goes on from
    its checkpoint, OUT.safetensors.checkpoint, when the same command is given again.

    \b
    Examples:
      boxtrail pretrain monday.mp4.boxtrail tuesday.mp4.boxtrail -o ours.safetensors
      boxtrail pretrain sequences --network table1 -o table1.safetensors
    """
    if output.suffix != ".safetensors":
        raise InputError(f"The weights' name must end in .safetensors, unlike {output}.")
    check_writable(output, overwrite)
    videos = [video for source in sources for video in find_labelled(source)]

    with progress_bar("Downloading weights", "bytes") as progress:
        settings = MrcnnSettings.build(weights=weights, seed=seed, device=device)
        training = Pretraining(network, settings, steps, progress)
    with progress_bar("Reading", "boxes") as progress:
        boxes = training.add(read_examples(videos, progress))
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    if checkpoint.exists():
        if training.resume(checkpoint):
            print_notes([f"Going on from step {len(training.losses):,} of {steps:,}."])
        elif not overwrite:
            raise InputError(
                f"{checkpoint} is not from these sources and options. Repeat that run's command "
                "to finish it, or pass --overwrite to start again."
            )
    try:
        with progress_bar("Training", "steps") as progress:
            training.train(checkpoint, progress)
    except KeyboardInterrupt:
        if checkpoint.exists():
            print_notes(["Give the same command again to go on from the checkpoint."])
        raise
    with staged(output, overwrite) as draft:
        training.save(draft)
    checkpoint.unlink(missing_ok=True)
    tenth = max(1, steps // 10)
    first, last = mean(training.losses[:tenth]), mean(training.losses[-tenth:])
    click.echo(
        f"Wrote {output} from {boxes:,} boxes. The loss went from {first:.3f} to {last:.3f}."
    )
