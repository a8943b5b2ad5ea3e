from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxtrail.errors import BoxtrailError
from boxtrail.project import edits, frame_edits
from boxtrail.project.changes import Edit, Run
from boxtrail.project.rows import Source, is_protected, make_rows, pick
from boxtrail.project.track import Attribute
from support.scripted import keyed, project_of, truth

RUN = Run(7, "mrcnn", {})
EDITS = {
    "box": lambda p, t, o, a, b: frame_edits.set_box(t, a, truth(b)),
    "unkey": lambda p, t, o, a, b: frame_edits.remove_keyframe(t, a),
    "delete": lambda p, t, o, a, b: frame_edits.delete_range(t, a, b),
    "absent": lambda p, t, o, a, b: frame_edits.mark_absent(t, a, b),
    "leave": lambda p, t, o, a, b: frame_edits.mark_absent(t, a),
    "present": lambda p, t, o, a, b: frame_edits.mark_present(t, a, b),
    "occlude": lambda p, t, o, a, b: frame_edits.set_occluded(t, a, b, True),
    "accept": lambda p, t, o, a, b: frame_edits.set_accepted(t, a, b, True),
    "interpolate": lambda p, t, o, a, b: frame_edits.interpolate_range(t, a, b),
    "split": lambda p, t, o, a, b: edits.split(p, t, a),
    "swap": lambda p, t, o, a, b: edits.swap(t, o, a) if t is not o else t,
    "merge": lambda p, t, o, a, b: edits.merge(t, o) if t is not o else t,
    "label": lambda p, t, o, a, b: edits.set_label(p, t, f"label {a}"),
    "attribute": lambda p, t, o, a, b: edits.set_attribute(t, "pose", str(a), (a, b)),
    "new": lambda p, t, o, a, b: edits.new_track(p, a, truth(a), "new", "mdt"),
}
frames = st.integers(0, 39)
sittings = st.lists(
    st.tuples(st.sampled_from([*EDITS, "run"]), st.integers(0, 9), frames, frames), max_size=25
)


def tracked_rows(first, last):
    return make_rows(range(first, last + 1), (1, 2, 3, 4), source=Source.TRACKED, confidence=0.5)


def state(project):
    tracks = [{**vars(replace(t)), "rows": t.rows.tobytes()} for t in project.tracks.values()]
    return tracks, project.vocabulary


def played(sitting):
    """The project, and its state before each step that can be undone."""
    project, states = project_of(keyed(1, 0, 20, 39), keyed(2, 10, 30), length=40), []
    for name, which, *ends in sitting:
        tracks, before = list(project.tracks.values()), state(project)
        track, other = (tracks[(which + turn) % len(tracks)] for turn in (0, 1))
        if name == "run":
            project.record(track.id, project.revisions[track.id], RUN, tracked_rows(*sorted(ends)))
            states += [before] * (project.tracks[track.id] is not track)
            project.close_run()
        else:
            with suppress(BoxtrailError):
                project.apply(name, EDITS[name](project, track, other, *sorted(ends)))
                states.append(before)
    return project, states


@given(sittings)
def test_undo_and_redo_retrace_every_state(sitting):
    project, states = played(sitting)
    states.append(state(project))
    for expected in states[-2::-1]:
        project.undo()
        assert state(project) == expected
    assert not project.undo_title
    for expected in states[1:]:
        project.redo()
        assert state(project) == expected


@given(sittings)
def test_frames_stay_in_order_and_no_run_changes_what_the_user_decided(sitting):
    project, _ = played(sitting)
    for id, track in dict(project.tracks).items():
        assert (np.diff(track.rows["frame"]) > 0).all()
        project.record(id, project.revisions[id], RUN, tracked_rows(0, 39))
        old, new = (pick(t.rows, is_protected(t.rows)) for t in (track, project.tracks[id]))
        assert old.tobytes() == new.tobytes()


@given(sittings, frames)
def test_swapping_twice_and_splitting_then_merging_change_nothing(sitting, frame):
    project, _ = played(sitting)
    a, b = project.tracks[1] if 1 in project.tracks else keyed(1, 5), keyed(99, 3, 33)
    assert (
        edits.swap(*edits.swap(a, b, frame).tracks, frame).tracks[0].rows.tobytes()
        == a.rows.tobytes()
    )
    with suppress(BoxtrailError):
        (merged,) = edits.merge(*edits.split(project, a, frame).tracks).tracks
        assert merged.rows.tobytes() == a.rows.tobytes()
        assert [merged.attributes_at(at) for at in range(40)] == [
            a.attributes_at(at) for at in range(40)
        ]


def test_interpolation_follows_its_keyframes():
    track = frame_edits.interpolate_range(keyed(1, 0, 20), 0, 20)
    assert track.box_at(5) == truth(5)
    bent = frame_edits.set_box(track, 10, truth(10).moved(0, 10))
    assert (bent.box_at(5), bent.box_at(15)) == (truth(5).moved(0, 5), truth(15).moved(0, 5))
    assert list(frame_edits.remove_keyframe(bent, 10).boxes()) == list(track.boxes())


def test_a_box_after_an_exit_leaves_the_frames_between_absent():
    track = frame_edits.set_box(frame_edits.mark_absent(keyed(1, 0), 30), 80, truth(80))
    with_lines = frame_edits.interpolate_range(frame_edits.set_box(track, 29, truth(29)), 0, 99)
    assert with_lines.visible["frame"].tolist() == [*range(30), 80]


def test_an_id_is_never_given_twice():
    project = project_of(keyed(1, 0))
    project.apply("Draw", edits.new_track(project, 0, truth(0), "cat", "mdt"))
    project.undo()
    project.apply("Draw", edits.new_track(project, 0, truth(0), "dog", "mdt"))
    assert list(project.tracks) == [1, 3]


def test_a_locked_object_keeps_its_boxes():
    project = project_of(replace(keyed(1, 0), locked=True))
    for edit in (frame_edits.set_box(project.tracks[1], 3, truth(3)), Edit(deleted=(1,))):
        with pytest.raises(BoxtrailError, match="locked"):
            project.apply("Change", edit)


def test_merging_never_chooses_between_two_of_the_users_boxes():
    with pytest.raises(BoxtrailError, match="frame 5"):
        edits.merge(keyed(1, 5), frame_edits.set_box(keyed(2, 0), 5, truth(9)))


def test_an_attribute_holds_over_its_range_until_it_is_deleted():
    project = project_of(keyed(1, 0))
    project.apply("Add", edits.add_attribute(project, Attribute("pose", per_frame=True)))
    for value, span in (("walks", (0, 50)), ("sits", (20, 29))):
        project.apply("Set", edits.set_attribute(project.tracks[1], "pose", value, span))
    poses = [project.tracks[1].attributes_at(frame).get("pose") for frame in (19, 20, 30, 51)]
    assert poses == ["walks", "sits", "walks", None]
    project.apply("Delete", edits.delete_attribute(project, "pose"))
    assert project.tracks[1].attributes_at(20) == {}
