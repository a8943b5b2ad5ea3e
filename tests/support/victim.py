"""Programs for a test to kill.

As `python -m support.victim SEED PROJECT [EXPORT]`, this edits without end, and prints a line
each time that an edit has been saved and exported.
"""

import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from boxtrail.formats import ExportOptions, export_annotations
from boxtrail.project import open_project
from boxtrail.project.changes import Contents
from boxtrail.project.file import ProjectFile
from boxtrail.project.track import Annotations
from support.annotated import footage, scene
from support.saving import edit_at_random

START = Contents(Annotations(footage(3000)))


def exportable(annotations):
    """Random edits may leave no box, and then there would be nothing to export."""
    return replace(annotations, tracks=(*annotations.tracks, replace(scene().tracks[1], id=10**6)))


@contextmanager
def tracking(clip, box, project):
    """`boxtrail track`, from when the project holds some of its boxes."""
    options = ["--tracker", "mdt", "--box", ",".join(map(str, box)), "-o", project]
    command = [sys.executable, "-m", "boxtrail", "track", clip, *options]
    # Tests begun as a background job ignore Ctrl+C, and the child would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        try:
            while not (project.exists() and open_project(project).tracks[-1].rows["run"].any()):
                assert child.poll() is None, child.stderr.read()
                time.sleep(0.05)
            yield child
        finally:
            child.kill()


def edit_for_ever(seed, path, out=None):
    file, rng = ProjectFile(Path(path), START), random.Random(int(seed))
    while True:
        edit_at_random(file.project, rng)
        file.flush()
        if out:
            annotations = exportable(file.project.annotations)
            export_annotations(annotations, "csv", out, ExportOptions(overwrite=True))
        print("saved", flush=True)


if __name__ == "__main__":
    edit_for_ever(*sys.argv[1:])
