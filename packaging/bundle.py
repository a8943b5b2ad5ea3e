"""Builds dist/boxtrail: a folder that runs without Python, on systems like this one."""

import shutil
import subprocess
import sys

from run import QT_PACKAGES, ROOT, create_environment, install, install_debian_packages, python_of

BUILD = ROOT / "build"
BUNDLE = ROOT / "dist" / "boxtrail"


def main() -> int:
    # An environment apart from .venv: PyInstaller would take in the tests' packages too.
    create_environment(BUILD / "venv")
    python = python_of(BUILD / "venv")
    shutil.rmtree(BUILD / "lib", ignore_errors=True)  # setuptools would keep deleted modules
    install(python, f"{ROOT}[bundle]")
    install_debian_packages([*QT_PACKAGES, "binutils"])
    folders = ["--workpath", BUILD, "--distpath", BUNDLE.parent]
    recipe = ROOT / "packaging" / "boxtrail.spec"
    if status := subprocess.call([python, "-m", "PyInstaller", "--noconfirm", *folders, recipe]):
        return status
    if sys.platform == "linux":
        shutil.copytree(ROOT / "packaging" / "desktop", BUNDLE / "desktop")
        shutil.copy(ROOT / "resources" / "boxtrail.svg", BUNDLE / "desktop")
    print(f"Built {BUNDLE}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
