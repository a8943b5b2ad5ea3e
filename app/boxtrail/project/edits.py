"""The user's edits to whole objects, their labels and their attributes."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from boxtrail.errors import BoxtrailError
from boxtrail.geometry import Box
from boxtrail.project.changes import Edit
from boxtrail.project.document import Project
from boxtrail.project.rows import (
    NO_ROWS,
    has_box,
    is_protected,
    joined,
    make_rows,
    pick,
    position,
)
from boxtrail.project.track import Attribute, AttributeSpan, Track, Vocabulary

_END = 2**62


def new_track(project: Project, frame: int, box: Box, label: str, tracker: str) -> Edit:
    track = Track(project.next_id, label, make_rows(frame, box), tracker=tracker)
    return add_tracks(project, [track])


def add_tracks(
    project: Project, tracks: Iterable[Track], vocabulary: Vocabulary | None = None
) -> Edit:
    """Objects keep their ids if the project has never used any of them."""
    added = tuple(tracks)
    if any(track.id < project.next_id for track in added):
        added = tuple(replace(track, id=id) for id, track in enumerate(added, project.next_id))
    extra = vocabulary or Vocabulary()
    known = _with_labels(project.vocabulary, [*extra.labels, *(track.label for track in added)])
    attributes = {attribute.name: attribute for attribute in known.attributes}
    for attribute in extra.attributes:
        old = attributes.get(attribute.name, attribute)
        choices = old.choices and attribute.choices and (*old.choices, *attribute.choices)
        attributes[old.name] = Attribute(
            old.name, tuple(dict.fromkeys(choices)), old.per_frame or attribute.per_frame
        )
    return Edit(added, vocabulary=replace(known, attributes=tuple(attributes.values())))


def split(project: Project, track: Track, frame: int) -> Edit:
    """From `frame` on, the object becomes a new one."""
    boxed = track.visible["frame"]
    if not len(boxed) or not boxed[0] < frame <= boxed[-1]:
        raise BoxtrailError(
            f"To split {track.name}, go to a frame after its first box and up to its last."
        )
    blank = replace(track, id=project.next_id, rows=NO_ROWS, colour="", attribute_spans=())
    return swap(track, blank, frame)


def swap(a: Track, b: Track, frame: int) -> Edit:
    """Exchange two objects' frames from `frame` on."""

    def continued(head: Track, tail: Track) -> Track:
        rows = [head.rows[: position(head.rows, frame)], tail.rows[position(tail.rows, frame) :]]
        spans = _within(head.attribute_spans, 0, frame - 1) + _within(
            tail.attribute_spans, frame, _END
        )
        return replace(head, rows=joined(rows), attribute_spans=spans)

    return Edit((continued(a, b), continued(b, a)), moves_identity=True)


def merge(kept: Track, other: Track) -> Edit:
    """`kept` takes the other's frames. A box beats none, and the user's beats a tracker's."""
    for frame in np.intersect1d(kept.keyframes, other.keyframes):
        if kept.box_at(frame) != other.box_at(frame):
            raise BoxtrailError(
                f"{kept.name} and {other.name} both have a keyframe on frame {frame}; "
                "remove one first."
            )
    rows = joined([kept.rows, other.rows])
    order = np.lexsort((rows["source"], ~is_protected(rows), ~has_box(rows), rows["frame"]))
    best = order[np.unique(rows["frame"][order], return_index=True)[1]]
    merged = replace(
        kept,
        rows=pick(rows, best),
        attributes={**other.attributes, **kept.attributes},
        attribute_spans=other.attribute_spans,
    )
    for span in kept.attribute_spans:
        merged = set_attribute(merged, span.name, span.value, (span.first, span.last))
    return Edit((merged,), deleted=(other.id,), moves_identity=True)


def set_label(project: Project, track: Track, label: str) -> Edit:
    label = _named(label, "A label")
    return Edit(
        (replace(track, label=label),), vocabulary=_with_labels(project.vocabulary, [label])
    )


def add_label(project: Project, label: str) -> Edit:
    return Edit(vocabulary=_with_labels(project.vocabulary, [_named(label, "A label")]))


def rename_label(project: Project, old: str, new: str) -> Edit:
    """Renaming to a label that exists moves the objects there."""
    new = _named(new, "A label")
    labels = dict.fromkeys(new if label == old else label for label in project.vocabulary.labels)
    tracks = (replace(track, label=new) for track in project.tracks.values() if track.label == old)
    return Edit(tuple(tracks), vocabulary=replace(project.vocabulary, labels=tuple(labels)))


def delete_label(project: Project, label: str) -> Edit:
    """Deletes the objects that carry it, too."""
    labels = tuple(other for other in project.vocabulary.labels if other != label)
    return Edit(
        deleted=tuple(track.id for track in project.tracks.values() if track.label == label),
        vocabulary=replace(project.vocabulary, labels=labels),
    )


def add_attribute(project: Project, attribute: Attribute) -> Edit:
    attribute = attribute._replace(name=_named(attribute.name, "An attribute"))
    known = project.vocabulary.attributes
    if any(other.name == attribute.name for other in known):
        raise BoxtrailError(f"There is already an attribute called {attribute.name}.")
    return Edit(vocabulary=replace(project.vocabulary, attributes=(*known, attribute)))


def delete_attribute(project: Project, name: str) -> Edit:
    cleared = (
        set_attribute(set_attribute(track, name, ""), name, "", (0, _END))
        for track in project.tracks.values()
    )
    attributes = tuple(other for other in project.vocabulary.attributes if other.name != name)
    return Edit(tuple(cleared), vocabulary=replace(project.vocabulary, attributes=attributes))


def set_attribute(
    track: Track, name: str, value: str, frames: tuple[int, int] | None = None
) -> Track:
    """For the whole object, or a range of frames. An empty value clears it."""
    if frames is None:
        others = {key: text for key, text in track.attributes.items() if key != name}
        return replace(track, attributes=others | ({name: value} if value else {}))
    first, last = frames
    same = [span for span in track.attribute_spans if span.name == name]
    spans = (
        *(span for span in track.attribute_spans if span.name != name),
        *_within(same, 0, first - 1),
        *([AttributeSpan(name, first, last, value)] if value else []),
        *_within(same, last + 1, _END),
    )
    return replace(track, attribute_spans=spans)


def _within(spans: Iterable[AttributeSpan], first: int, last: int) -> tuple[AttributeSpan, ...]:
    cut = (span._replace(first=max(span.first, first), last=min(span.last, last)) for span in spans)
    return tuple(span for span in cut if span.first <= span.last)


def _with_labels(vocabulary: Vocabulary, labels: Iterable[str]) -> Vocabulary:
    return replace(vocabulary, labels=tuple(dict.fromkeys([*vocabulary.labels, *labels])))


def _named(text: str, what: str) -> str:
    if not text.strip():
        raise BoxtrailError(f"{what} needs a name.")
    return text.strip()
