import pytest

from boxtrail.cli.options import setting_sweeps, setting_values
from boxtrail.errors import InputError


def test_values_as_people_type_them():
    typed = ["Local-Weight = .5", "augment=False", "box_regression=OFF", "weights=My, 2.st"]
    expected = {"local_weight": 0.5, "augment": False, "box_regression": "off"}
    assert setting_values(typed) == {**expected, "weights": "My, 2.st"}


def test_commas_and_repeats_make_a_sweep():
    assert setting_sweeps(["neighbours=0, 3", "neighbours=3,5"]) == {"neighbours": [0, 3, 5]}


@pytest.mark.parametrize(("text", "cause"), [("seed", "NAME=VALUE"), ("dropout=0,5", "one value")])
def test_mistakes_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        setting_values([text])
