import json

import cv2
import numpy as np
import pytest

from boxtrail.cli import main
from boxtrail.evaluation.dataset import find_clips
from support.sequences import write_sequence


@pytest.fixture
def dataset(tmp_path):
    write_sequence(tmp_path / "set" / "Walk", 5)
    return tmp_path / "set"


def test_truth_is_one_based_with_any_separator_and_absences(dataset):
    (dataset / "Walk" / "groundtruth_rect.txt").write_text("1,2,3,4\r\n0 0 0 0\r\n5\t6\t7\t8\r\n\n")
    for folder, patterns in [(dataset, ["w*"]), (dataset / "Walk", [])]:
        (clip,) = find_clips(folder, patterns)
        np.testing.assert_array_equal(clip.truth, [(0, 1, 3, 4), [np.nan] * 4, (4, 5, 7, 8)])


def test_a_sweep_beside_the_peers(dataset, tmp_path, capsys):
    output = tmp_path / "figures.json"
    arguments = ["bench", str(dataset), "--set", "neighbours=0,5", "--each", "-o", str(output)]
    assert main(arguments) == 0
    results = {one["title"]: one for one in json.loads(output.read_text("utf-8"))["results"]}
    assert list(results) == [
        *("MR-CNN neighbours=0", "MR-CNN neighbours=5"),
        *("OpenCV CSRT", "Linear interpolation"),
    ]
    ours = results["MR-CNN neighbours=5"]
    assert ours["settings"] == {"neighbours": 5}
    assert ours["figures"]["success"] == ours["sequences"]["Walk"]["success"] > 0.75
    assert ours["figures"]["corrections 0.5"] == 0
    assert results["OpenCV CSRT"]["figures"]["× CSRT"] == 1
    assert f"{ours['figures']['success']:.3f}" in capsys.readouterr().out


def test_a_report_has_tables_and_plots_by_attribute(dataset, tmp_path, capsys, qapp):
    write_sequence(dataset / "Short", 3)
    (dataset / "Walk" / "attrs.txt").write_text("SV ,occ\r\n")
    report = tmp_path / "report"
    arguments = ["bench", str(dataset), "--protocol", "one-pass", "--frames", "4"]
    arguments += ["--seed", "0", "--seed", "1", "--report", str(report)]
    assert main(arguments) == 0
    assert "±" in capsys.readouterr().out
    plots = {f"{kind}{of}.png" for kind in ("success", "precision") for of in ("", "-SV", "-OCC")}
    assert {path.name for path in report.iterdir()} == {"figures.json", "figures.md", *plots}
    plot = cv2.imread(str(report / "success.png"))
    assert (np.abs(plot - np.array([178, 114, 0])).sum(2) < 30).sum() > 300  # the first curve
    record = json.loads((report / "figures.json").read_text("utf-8"))
    assert record["frames"] == {"Short": 3, "Walk": 4}
    ours = record["results"][0]
    assert ours["attributes"]["OCC"] == ours["sequences"]["Walk"] != ours["figures"]
    assert "## Attribute SV (1 sequence)" in (report / "figures.md").read_text("utf-8")
    assert main(arguments) == 1
    assert "holds files" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "truth", "cause"),
    [
        (["--set", "colour=red"], None, "no setting 'colour'"),
        (["--set", "neighbours=5,many"], None, "a whole number, not 'many'"),
        (["--set", "neighbours=99"], None, "from 0 to 30"),
        (["--weights", "missing.safetensors"], None, "no weights file"),
        (["--sequence", "Run"], None, "no sequence named 'Run'"),
        ([], "1,1,5,5\n1,1,5\n", "line 2"),
        ([], "1,1,5,5\n1,1,5,5\n", "5 frames but 2 true boxes"),
    ],
)
def test_mistakes_get_one_line(dataset, capsys, arguments, truth, cause):
    if truth:
        (dataset / "Walk" / "groundtruth_rect.txt").write_text(truth)
    assert main(["bench", str(dataset), *arguments]) == 1
    assert cause in capsys.readouterr().err
