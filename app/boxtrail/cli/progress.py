"""Progress on stderr."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from boxtrail.results import Progress


@contextmanager
def progress_bar(title: str, unit: str = "frames") -> Iterator[Progress]:
    """Quick work shows nothing, and the bar clears itself."""
    with tqdm(desc=title, unit=f" {unit}", delay=1, leave=False, mininterval=0.5) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
