import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")

# The trunk's weights stay where the hub keeps them, so that they download once.
os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))  # noqa: PTH111


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Tests never see or change the user's settings, caches or logs."""
    from boxtrail.storage import FOLDERS

    home = tmp_path_factory.mktemp("home")
    for kind in ("config", "cache", "data", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(home / kind))  # for child processes
    for kind in ("config", "cache", "data", "log"):
        monkeypatch.setattr(type(FOLDERS), f"user_{kind}_dir", str(home / kind / "boxtrail"))
