import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # each process of tests has one core
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

# The trunk's weights stay where the hub keeps them, so that they download once.
USERS_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
os.environ.setdefault("HF_HOME", str(USERS_CACHE / "huggingface"))


def move_user_folders(monkeypatch, home):
    """Through the environment, which platformdirs reads in child processes too."""
    for kind in ("config", "cache", "data", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(home / kind))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
    if sys.platform == "darwin":  # no variable moves ~/Library/Logs
        monkeypatch.setenv("HOME", str(home))


@pytest.fixture(autouse=True, scope="session")
def private_folders_of_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        move_user_folders(monkeypatch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Tests never see or change the user's settings, caches or logs, nor each other's."""
    move_user_folders(monkeypatch, tmp_path_factory.mktemp("home"))
