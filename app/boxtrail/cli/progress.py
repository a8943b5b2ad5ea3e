"""Progress and notes, on stderr."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click
from tqdm import tqdm

from boxtrail.results import Progress

tqdm.set_lock(threading.RLock())  # its own lock would start a helper process, which a bundle cannot


@contextmanager
def progress_bar(title: str, unit: str = "frames") -> Iterator[Progress]:
    """Quick work shows nothing, and the bar clears itself."""
    with tqdm(desc=title, unit=f" {unit}", delay=1, leave=False, mininterval=0.5) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report


def print_notes(notes: Iterable[str]) -> None:
    for note in filter(None, notes):
        click.echo(f"Note: {note}", err=True)
