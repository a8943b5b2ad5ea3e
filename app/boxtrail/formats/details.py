"""What a format may or may not hold besides boxes."""

from collections.abc import Iterable
from enum import Flag, auto

import numpy as np

from boxtrail.project.rows import Source, is_absent
from boxtrail.project.track import DEFAULT_LABEL, Track


class Detail(Flag):
    LABELS = auto()
    IDENTITIES = auto()
    OCCLUSION = auto()
    ABSENCES = auto()
    SOURCES = auto()
    CONFIDENCE = auto()
    REVIEW_MARKS = auto()
    OBJECT_ATTRIBUTES = auto()
    FRAME_ATTRIBUTES = auto()
    ATTRIBUTES = OBJECT_ATTRIBUTES | FRAME_ATTRIBUTES


DETAIL_WORDS = {
    Detail.LABELS: "labels",
    Detail.IDENTITIES: "object ids",
    Detail.OCCLUSION: "occlusion",
    Detail.ABSENCES: "marked absences (they become gaps)",
    Detail.SOURCES: "whether a box is manual, tracked or interpolated",
    Detail.CONFIDENCE: "confidence",
    Detail.REVIEW_MARKS: "which boxes were accepted",
    Detail.OBJECT_ATTRIBUTES: "attributes of objects",
    Detail.FRAME_ATTRIBUTES: "attributes of frame ranges",
}


def details_of(tracks: Iterable[Track]) -> Detail:
    details = Detail.IDENTITIES | Detail.SOURCES
    for track in tracks:
        rows = track.rows
        for detail, held in {
            Detail.LABELS: track.label != DEFAULT_LABEL,
            Detail.OCCLUSION: rows["occluded"].any(),
            Detail.ABSENCES: is_absent(rows).any(),
            Detail.CONFIDENCE: np.isfinite(rows["confidence"]).any(),
            Detail.REVIEW_MARKS: (rows["accepted"] & (rows["source"] != Source.MANUAL)).any(),
            Detail.OBJECT_ATTRIBUTES: track.attributes,
            Detail.FRAME_ATTRIBUTES: track.attribute_spans,
        }.items():
            if held:
                details |= detail
    return details
