"""Finding the trunk's weights: a file the user names, the hub's cache, or one download."""

import io
from pathlib import Path
from typing import Any

import huggingface_hub
from tqdm import tqdm

from boxtrail.errors import Cancelled
from boxtrail.results import Progress
from boxtrail.trackers.contract import WeightsUnavailable

REPOSITORY = "timm/resnet18.tv_in1k"
FILE_NAME = "model.safetensors"


def find_weights(named: str, progress: Progress) -> Path:
    """Nothing is asked of the network if the weights are named or cached."""
    if named:
        path = Path(named).expanduser()
        path = path / FILE_NAME if path.is_dir() else path
        if not path.is_file():
            raise WeightsUnavailable(f"There is no weights file at {path}.")
        return path
    cached = huggingface_hub.try_to_load_from_cache(REPOSITORY, FILE_NAME)
    return Path(cached) if isinstance(cached, str) else _download(progress)


def _download(progress: Progress) -> Path:
    class Reporter(tqdm):
        def __init__(self, **options: Any) -> None:
            counts = {name: options[name] for name in ("total", "initial") if name in options}
            super().__init__(file=io.StringIO(), **counts)

        def update(self, n: float = 1) -> None:
            super().update(n)
            progress(int(self.n), int(self.total or 0))

    try:
        return Path(huggingface_hub.hf_hub_download(REPOSITORY, FILE_NAME, tqdm_class=Reporter))
    except Cancelled:
        raise
    except Exception as error:  # the hub passes on its transport's errors, which share no base
        raise WeightsUnavailable(
            f"MR-CNN's weights (45 MB) could not be downloaded ({type(error).__name__}). Connect "
            f"to the internet once, or fetch {FILE_NAME} from huggingface.co/{REPOSITORY} "
            "elsewhere and name it in the weights setting. The MDT tracker needs no download."
        ) from error
