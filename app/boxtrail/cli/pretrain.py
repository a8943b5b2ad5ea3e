"""`boxtrail pretrain`: adapt MR-CNN's network to annotated footage."""

from collections.abc import Sequence
from pathlib import Path

import click

from boxtrail.evaluation.examples import find_labelled


@click.command("pretrain")
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def command(sources: Sequence[Path]) -> None:
    """Count the boxes that OTB-style folders or finished projects offer for pre-training."""
    videos = [video for source in sources for video in find_labelled(source)]
    boxes = sum(len(rows) for video in videos for rows in video.objects)
    click.echo(f"{boxes:,} boxes in {len(videos)} videos")
