import csv

import numpy as np
import pytest

from boxtrail.assist.plans import row_of
from boxtrail.errors import BoxtrailError
from boxtrail.footage import Footage
from boxtrail.formats.patch_figures import COLUMNS, export_patch_figures
from boxtrail.project.changes import Contents, Run
from boxtrail.project.rows import joined, make_rows
from boxtrail.project.track import Annotations, Track
from support.evidence import BOX, made_up_step


@pytest.fixture
def contents(tmp_path):
    rows = [
        make_rows(0, BOX),
        row_of(made_up_step("mrcnn"), 1, 7),
        row_of(made_up_step("mdt"), 2, -8),
    ]
    footage = Footage(tmp_path / "clip.mp4", 160, 120, np.arange(5) / 25, 25)
    tracks = Track(1, "=1+1", joined(rows)), Track(2)
    return Contents(Annotations(footage, tracks), 3, {7: Run(7, "mrcnn", {}), 8: Run(8, "mdt", {})})


def test_a_row_for_each_frame_that_a_tracker_saw(contents, tmp_path):
    assert export_patch_figures(contents, tmp_path / "out.csv") == 2
    header, first, second = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert header == list(COLUMNS)
    assert ",".join(first) == (
        "1,0.04,1,'=1+1,mrcnn,0.8125,0.75,routine,0.875,0.2,1,0.125,0.0,0,0.875,0.1,1,0.875,0.2,1,,,"
    )
    second = dict(zip(header, second, strict=True))
    assert (second["tracker"], second["global_confidence"]) == ("mdt", "")
    assert (second["centre_weight"], second["top_right_active"]) == ("0.25", "0")


def test_a_file_is_replaced_only_on_request(contents, tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("mine")
    with pytest.raises(BoxtrailError, match="already exists"):
        export_patch_figures(contents, target)
    assert target.read_text() == "mine"
    assert export_patch_figures(contents, target, overwrite=True) == 2
