"""Generated scenes: their truth is true, and they are made once."""

from dataclasses import replace

import numpy as np
import pytest

from boxtrail import open_video
from boxtrail.errors import Cancelled, InputError
from boxtrail.geometry import Box
from boxtrail.teaching import studio
from boxtrail.teaching.films import film_of
from boxtrail.teaching.scene import COLOURS, HEIGHT, WIDTH, Scene, Thing, Waypoint


@pytest.fixture(autouse=True)
def plain_ground(monkeypatch):
    white = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    monkeypatch.setattr(studio, "paint_landscape", lambda name, rng: white)


def thing(kind, *places, z=9, size=1):
    path = tuple(Waypoint(frame, x, z, 0, 0) for frame, x in enumerate(places))
    return Thing(kind, COLOURS[kind], size, path)


def scene_of(*things):
    return Scene("snow", 3, 0, things)


@pytest.mark.parametrize("kind", COLOURS)
def test_the_true_box_is_tight_round_what_is_drawn(kind, monkeypatch):
    monkeypatch.setattr("boxtrail.teaching.camera._SHADOW_DEPTH", np.zeros(3))
    black = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    scene = scene_of(thing(kind, 0.5, z=14))
    on_white = studio.Studio(scene).shoot(0)
    monkeypatch.setattr(studio, "paint_landscape", lambda name, rng: black)
    showing_through = on_white.picture[..., 0] - studio.Studio(scene).shoot(0).picture[..., 0]
    rows, columns = np.nonzero(showing_through < 200)
    drawn = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert Box.of(on_white.boxes[0]).corners == pytest.approx(drawn, abs=1.5)


def test_only_a_nearer_thing_covers_the_target():
    def visible(z):
        shots = studio.Studio(scene_of(thing("ball", -3, -1.2, 0), thing("rock", 0, z=z, size=2.5)))
        return [shots.shoot(frame).visible for frame in range(3)]

    assert visible(z=10) == [1, 1, 1]
    clear, partly, hidden = visible(z=8.5)
    assert (clear, hidden) == (1, 0)
    assert 0.1 < partly < 0.9


def test_a_film_is_made_once_and_again_if_its_scene_or_files_change():
    scene, made = scene_of(thing("ball", -1, 1)), []

    def film(scene):
        return film_of(scene, lambda done, total: made.append(done))

    first = film(scene)
    with open_video(first.video) as video:
        assert len(video) == len(first.truth) == 3
    assert (film(scene).truth == first.truth).all()
    assert made == [0, 1, 2]
    first.video.with_name("truth.safetensors").write_bytes(b"cut short")
    assert (film(scene).truth == first.truth).all()
    assert len(film(replace(scene, frames=2)).truth) == 2
    assert made == [0, 1, 2, 0, 1, 2, 0, 1]


def test_a_cancelled_film_leaves_no_half_of_one():
    def cancel(done, total):
        if done == 2:
            raise Cancelled

    scene = scene_of(thing("ball", 0))
    with pytest.raises(Cancelled):
        film_of(scene, cancel)
    with open_video(film_of(scene).video) as video:
        assert len(video) == 3


def test_a_target_that_starts_out_of_view_is_refused():
    with pytest.raises(InputError, match="must start in view"):
        film_of(scene_of(thing("ball", -30, 0)))
