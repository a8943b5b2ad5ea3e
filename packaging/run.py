"""Sets boxtrail up in .venv, if need be, and runs it.

python3 packaging/run.py demo            the window, on a demo scene
python3 packaging/run.py ARGUMENTS       any other boxtrail command
python3 packaging/run.py test [OPTIONS]  the tests; options go to pytest
"""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

PINNED_PYTHON = (3, 15)  # the least; the pinned packages may have no wheels for later ones
if sys.version_info < PINNED_PYTHON:
    needed = ".".join(map(str, PINNED_PYTHON))
    sys.exit(f"boxtrail needs Python {needed} or later; this is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PINS = ROOT / "packaging" / "constraints.txt"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"

QT_PACKAGES = """
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libfreetype6 libgl1 libglib2.0-0 libx11-6
    libx11-xcb1 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0
    libxcb-render-util0 libxcb-render0 libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-util1
    libxcb-xfixes0 libxcb-xkb1 libxkbcommon-x11-0 libxkbcommon0
""".split()  # noqa: SIM905
TEST_PACKAGES = ["xauth", "xdotool", "xvfb"]


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        python = set_up("dev")
        install_debian_packages(QT_PACKAGES + TEST_PACKAGES)
        os.chdir(ROOT)
        command = [str(python), "-m", "pytest", "--numprocesses=2", *arguments[1:]]
    else:
        python = set_up()
        install_debian_packages(QT_PACKAGES)
        command = [str(python), "-P", "-m", "boxtrail", *arguments]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # modules are compiled on first use, once
    if os.name == "posix":
        os.execv(python, command)  # so that Ctrl+C and kill reach the program itself
    return subprocess.call(command)


def set_up(extra: str = "") -> Path:
    """The Python of .venv, with boxtrail and one of its optional groups of packages installed."""
    python = python_of(VENV)
    stamp = VENV / "boxtrail-installed.txt"
    recipe = PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    state = hashlib.sha256(recipe).hexdigest()
    done = stamp.read_text().split() if stamp.exists() and python.exists() else []
    if not any(line.startswith(f"{state}:{extra}") for line in done):
        say("Installing boxtrail's packages in .venv; the first time takes a few minutes.")
        create_environment(VENV)
        install(python, "--editable", f"{ROOT}[{extra}]" if extra else str(ROOT))
        kept = [line for line in done if line.startswith(state)]
        stamp.write_text("\n".join([*kept, f"{state}:{extra}"]))
    return python


def python_of(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def create_environment(folder: Path) -> None:
    """One that works is kept; one that is half made, too old or without Python is made again."""
    python = python_of(folder)
    if succeeds(python, "-c", f"import pip, sys; exit(sys.version_info < {PINNED_PYTHON})"):
        return
    if not find_spec("ensurepip"):  # Debian packages it apart
        install_debian_packages([f"python3.{sys.version_info.minor}-venv"])
    if subprocess.call([sys.executable, "-m", "venv", "--clear", folder], stdout=sys.stderr):
        sys.exit(f"{folder} could not be made; the cause is above.")


def install(python: Path, *requirements: str) -> None:
    """Install at the pinned versions, through pip as the user has configured it."""
    if succeeds(python, "-c", f"import sys; exit(sys.version_info[:2] > {PINNED_PYTHON})"):
        pins = ["--constraint", PINS.as_uri()]
        torch = next(pin for pin in PINS.read_text().split() if pin.startswith("torch==")) + "+cpu"
    else:
        say("This Python is newer than the tested packages, so their latest versions are taken.")
        pins, torch = [], "torch"
    if sys.platform == "linux" and not succeeds("nvidia-smi"):
        install_cpu_torch(python, torch)
    if not pip(python, "--prefer-binary", *pins, *requirements):
        sys.exit("The packages could not be installed; pip gives the cause above.")


def install_cpu_torch(python: Path, requirement: str) -> None:
    """On Linux the ordinary torch brings gigabytes of CUDA, of no use without an NVIDIA GPU."""
    wanted = ["--no-deps", requirement]
    if succeeds(python, "-m", "pip", "install", "--no-index", *wanted):  # there, or on this disk
        return
    if not pip(python, "--retries", "1", "--index-url", TORCH_CPU_INDEX, *wanted):
        say("The CPU build of torch is out of reach, so the larger ordinary one is taken.")


def pip(python: Path, *arguments: str) -> bool:
    # Compiling every module of torch takes minutes, and most are never imported.
    command = [python, "-m", "pip", "install", "--no-compile", *arguments]
    return not subprocess.call(command, stdout=sys.stderr)


def install_debian_packages(packages: list[str]) -> None:
    """Install those that are missing if that needs no password; else name the line to paste."""
    missing = missing_debian_packages(packages)
    if not missing:
        return
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if succeeds(*as_root, "apt-get", "--version"):
        say(f"Installing system packages: {' '.join(missing)}")
        apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.call([*apt, "update"], stdout=sys.stderr)
        options = ["-y", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=120"]
        if not subprocess.call([*apt, "install", *options, *missing], stdout=sys.stderr):
            return
    say("Some system packages are missing. To install them, paste:")
    say(f"  sudo apt-get update && sudo apt-get install -y {shlex.join(missing)}")


def missing_debian_packages(packages: list[str]) -> list[str]:
    if sys.platform != "linux" or not shutil.which("apt-get") or not shutil.which("dpkg-query"):
        return []
    # A renamed package, such as libglib2.0-0t64, provides its old name.
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    rows = subprocess.check_output(query, text=True).replace(",", " ").splitlines()
    present = {name for row in rows if row.startswith("installed") for name in row.split()}
    return [name for name in packages if name not in present]


def succeeds(*command: str | Path) -> bool:
    try:
        return not subprocess.run(command, capture_output=True).returncode
    except OSError:
        return False


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
