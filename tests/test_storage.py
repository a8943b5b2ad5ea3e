import errno

import pytest

from boxtrail.errors import BoxtrailError
from boxtrail.storage import staged


def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path):
    target = tmp_path / "out.csv"
    with pytest.raises(BoxtrailError, match="already exists"), staged(target) as draft:
        draft.write_text("ours")
        target.write_text("theirs")
    assert target.read_text() == "theirs"


def test_a_full_disk_names_the_target_and_leaves_the_earlier_file(tmp_path):
    (target := tmp_path / "out.csv").write_text("earlier")
    message = r"out\.csv cannot be written: No space left"
    with pytest.raises(BoxtrailError, match=message), staged(target, overwrite=True) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device", str(draft))
    assert target.read_text() == "earlier"
    assert list(tmp_path.iterdir()) == [target]


def test_an_empty_folder_is_filled(tmp_path):
    (target := tmp_path / "out").mkdir()
    with staged(target) as draft:
        draft.mkdir()
        (draft / "a.txt").touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "a.txt"]
