"""Uses boxtrail as it is handed out, in an empty folder outside the checkout. For Linux.

python3 packaging/check.py wheel git  a wheel of the last commit; an install from its git URL
python3 packaging/check.py bundle     a copy of what bundle.py built
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import run
from bundle import BUNDLE

PATIENCE_SECONDS = 300


def from_wheel(scratch: Path) -> Path:
    python = empty_environment(scratch)
    build = [python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", scratch]
    subprocess.run([*build, f"git+{run.ROOT.as_uri()}"], check=True)
    run.install(python, str(next(scratch.glob("boxtrail-*.whl"))))
    return python.with_name("boxtrail")


def from_git(scratch: Path) -> Path:
    python = empty_environment(scratch)
    run.install(python, f"git+{run.ROOT.as_uri()}")
    return python.with_name("boxtrail")


def from_bundle(scratch: Path) -> Path:
    return shutil.copytree(BUNDLE, scratch / "the bundle", symlinks=True) / "boxtrail"


def empty_environment(scratch: Path) -> Path:
    """Without boxtrail, that is: its dependencies stay from one check to the next."""
    run.create_environment(scratch / "venv")
    python = run.python_of(scratch / "venv")
    run.succeeds(python, "-m", "pip", "uninstall", "--yes", "boxtrail")
    return python


class NewUser:
    """Has an empty home folder and a screen. Only the download of the weights is shared."""

    def __init__(self, program: Path, home: Path, display: str) -> None:
        home.mkdir()
        self._program, self._home = program, home
        ours = ("XDG_", "QT_", "PYTHON", "WAYLAND_")
        self._environment = {
            "HF_HOME": str(Path.home() / ".cache" / "huggingface"),
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            "HOME": str(home),
            "DISPLAY": display,
        }

    def use_the_window(self) -> None:
        """Open the demo, draw a box, track it, and look at the inspector and the history."""
        with self._start(self._program, "demo") as window:
            try:
                named = ["search", "--onlyvisible", "--name", "mp4.* boxtrail$"]
                wait_for("the demo", lambda: self._xdotool(*named), window)
                self._xdotool(*named, "windowfocus", "--sync", "sleep", "3")
                drag = "mousemove --window %1 600 300 mousedown 1 sleep .2 mousemove_relative 70 70"
                self._xdotool(*named, *drag.split(), "sleep", ".2", "mouseup", "1")
                wait_for("a saved project", lambda: self._find("*.boxtrail"), window)
                self._xdotool("key", "--delay", "1000", "t", "F3", "F4")
                project = self._find("*.boxtrail")[0]
                wait_for("tracked boxes", lambda: len(self._boxes(project)) > 20, window)
            finally:
                window.terminate()
        expect(window.returncode == 0, "the window to close cleanly")

    def use_the_commands(self) -> None:
        self._boxtrail("--help")
        self._boxtrail("render", self._find("*.boxtrail")[0], "--last", "29", "-o", "clip.mp4")
        for tracker in ("mrcnn", "mdt"):
            project = self._home / f"{tracker}.boxtrail"
            box = ["--box", "400,200,80,80"]
            self._boxtrail("track", "clip.mp4", *box, "--tracker", tracker, "-o", project)
            expect(len(self._boxes(project)) > 1, f"boxes from {tracker}")
        self._boxtrail("export", project, "--format", "coco", "-o", "coco.json")
        expect(json.loads((self._home / "coco.json").read_bytes())["annotations"], "COCO boxes")
        self._boxtrail("import", "coco.json", "--video", "clip.mp4", "-o", "imported.boxtrail")

    def read_the_log(self) -> None:
        log = self._find("boxtrail.log")[0].read_text()
        expect(" ERROR " not in log and "Fatal" not in log, f"a log without errors:\n{log}")

    def _boxes(self, project: Path) -> list[dict[str, str]]:
        self._boxtrail("export", project, "--format", "csv", "-o", "boxes.csv", "--overwrite")
        return list(csv.DictReader((self._home / "boxes.csv").read_text().splitlines()))

    def _find(self, pattern: str) -> list[Path]:
        return [path for path in self._home.rglob(pattern) if ".boxtrail-" not in str(path)]

    def _boxtrail(self, *arguments: str | Path) -> None:
        with self._start(self._program, *arguments) as command:
            expect(command.wait() == 0, f"`boxtrail {arguments[0]}` to succeed")

    def _xdotool(self, *arguments: str) -> bool:
        return self._start("xdotool", *arguments).wait() == 0

    def _start(self, *command: str | Path) -> subprocess.Popen[bytes]:
        quiet = subprocess.DEVNULL
        return subprocess.Popen(command, cwd=self._home, env=self._environment, stdout=quiet)


@contextmanager
def virtual_screen() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def wait_for(what: str, arrived: Callable[[], object], window: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not arrived():
        expect(window.poll() is None and time.monotonic() < deadline, what)
        time.sleep(1)


def expect(condition: object, what: str) -> None:
    if not condition:
        raise SystemExit(f"Expected {what}.")


def main() -> None:
    sources = {"wheel": from_wheel, "git": from_git, "bundle": from_bundle}
    parser = argparse.ArgumentParser(epilog=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="+", choices=sources)
    kinds = parser.parse_args().kinds
    run.install_debian_packages(run.QT_PACKAGES + run.TEST_PACKAGES)
    with TemporaryDirectory() as scratch, virtual_screen() as display:
        for kind in kinds:
            user = NewUser(sources[kind](Path(scratch)), Path(scratch, f"{kind} user"), display)
            user.use_the_window()
            user.use_the_commands()
            user.read_the_log()
            print(f"{kind}: the window, both trackers, render, export and import work", flush=True)


if __name__ == "__main__":
    main()
