"""The set-up script, the wheel and the desktop entry. packaging/check.py tries whole installs."""

import ast
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path
from types import ModuleType

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux")


def shipped(folder):
    files = (path for path in folder.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix() for path in files}


def test_the_wheel_holds_every_module_and_resource(tmp_path):
    for name in ("app", "resources"):
        shutil.copytree(ROOT / name, tmp_path / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    resources = {f"boxtrail/resources/{name}" for name in shipped(tmp_path / "resources")}
    assert held == shipped(tmp_path / "app") | resources


def test_the_program_imports_only_what_it_declares():
    imported = set()
    for path in (ROOT / "app").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    makers = packages_distributions()
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"]}
    for name in imported - sys.stdlib_module_names - {"boxtrail"}:
        assert declared & set(map(canonicalize_name, makers[name])), name
    assert makers["cv2"] == ["opencv-contrib-python-headless"]  # another would break Qt or CSRT


def test_every_dependency_is_pinned_within_its_range():
    lines = (ROOT / "packaging/constraints.txt").read_text().splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    pins = {canonicalize_name(name): version for name, version in pairs}
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()):
        for needed in map(Requirement, group):
            assert pins[canonicalize_name(needed.name)] in needed.specifier


@pytest.fixture
def script():
    module = ModuleType("run")
    module.__file__ = str(ROOT / "packaging/run.py")
    exec(Path(module.__file__).read_text(), vars(module))
    return module


def test_set_up_installs_only_when_something_changed_or_failed(script, tmp_path):
    script.VENV, script.PINS = tmp_path, tmp_path / "pins.txt"
    script.PINS.write_text("numpy==1")
    script.python_of = lambda folder: Path(sys.executable)
    script.create_environment = lambda folder: None
    installs = []
    script.install = lambda python, *requirements: installs.append(requirements[-1])
    for extra in ("", "", "dev", "dev", ""):
        script.set_up(extra)
    assert installs == [str(script.ROOT), f"{script.ROOT}[dev]"]
    script.PINS.write_text("numpy==2")
    script.install = lambda *_: sys.exit("pip failed")
    for _ in range(2):
        with pytest.raises(SystemExit):
            script.set_up()


@linux_only
@pytest.mark.parametrize("gpu", [False, True])
def test_only_a_machine_with_a_gpu_gets_the_large_torch(script, gpu):
    script.succeeds = lambda *command: gpu if command == ("nvidia-smi",) else "-c" in command
    calls = []
    script.pip = lambda python, *arguments: calls.append(arguments) or True
    script.install(Path("python"), "boxtrail")
    assert [call[-1].endswith("+cpu") for call in calls] == ([False] if gpu else [True, False])
    assert script.PINS.as_uri() in calls[-1]


@pytest.mark.skipif(not shutil.which("apt-get"), reason="about Debian")
def test_without_permission_the_missing_system_packages_are_one_line_to_paste(script, capsys):
    script.succeeds = lambda *command: False
    script.install_debian_packages(["dpkg", "libmissing1", "awk", "libmissing2"])
    assert capsys.readouterr().err.splitlines()[-1].endswith("install -y libmissing1 libmissing2")


@linux_only
def test_the_desktop_entry_goes_in_and_comes_out(tmp_path):
    folder = shutil.copytree(ROOT / "packaging/desktop", tmp_path / "my $ 100%" / "desktop")
    shutil.copy(ROOT / "resources/boxtrail.svg", folder)
    data = Path(os.environ["XDG_DATA_HOME"])
    subprocess.run(["sh", folder / "install.sh"], check=True)
    entry = (data / "applications/boxtrail.desktop").read_text()
    assert entry.endswith(f'\nExec=env "{tmp_path}/my \\\\$ 100%%/boxtrail" %f\n')
    subprocess.run(["sh", folder / "install.sh", "--remove"], check=True)
    assert not list(data.rglob("*boxtrail*"))


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb")
def test_the_window_opens_on_an_x_server_before_torch_loads(monkeypatch):
    """The other tests run offscreen, which never loads Qt's X libraries."""
    monkeypatch.syspath_prepend(ROOT / "packaging")
    check = runpy.run_path(str(ROOT / "packaging/check.py"))
    search = ["xdotool", "search", "--onlyvisible", "--name", "^boxtrail$"]
    with check["virtual_screen"]() as display:
        monkeypatch.setenv("DISPLAY", display)
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        with subprocess.Popen([sys.executable, "-m", "boxtrail"]) as window:
            try:
                check["wait_for"]("the window", lambda: not subprocess.call(search), window)
                assert "libtorch" not in Path(f"/proc/{window.pid}/maps").read_text()
            finally:
                window.terminate()
    assert window.returncode == 0
