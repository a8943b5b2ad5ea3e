"""One import in progress. Readers hand over boxes as they meet them; this makes tracks of them."""

import re
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import nan
from pathlib import PurePosixPath
from unicodedata import normalize

import numpy as np

from boxtrail.errors import InputError
from boxtrail.footage import Footage
from boxtrail.formats import limits
from boxtrail.formats.wording import counted, listed, one_line, quoted
from boxtrail.geometry import LARGEST_COORDINATE, checked_box
from boxtrail.project.rows import Source, has_box
from boxtrail.project.track import DEFAULT_LABEL, Attribute, Track, Vocabulary
from boxtrail.results import Progress

UNSAID = len(Source)
"""In place of a `Source`: the file does not say who made the box."""
KEYFRAME = UNSAID + 1
"""In place of a `Source`: a person's box, unless the track has one on most frames."""

_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_YES = {"1", "1.0", "true", "yes", "y"}
_NO = {"0", "0.0", "false", "no", "n", "", "none"}


@dataclass(frozen=True, eq=False)
class Imported:
    tracks: tuple[Track, ...]
    vocabulary: Vocabulary
    notes: list[str]
    """What was left out or changed, one sentence each."""
    format: str

    @property
    def summary(self) -> str:
        boxes = sum(int(has_box(track.rows).sum()) for track in self.tracks)
        return f"{counted(len(self.tracks), 'object')} with {counted(boxes, 'box')}"


def row_key(track: str) -> Hashable:
    """The id on one of an object's rows. Detectors write -1, which gives None."""
    try:
        number = Decimal(track.replace(",", "."))  # a float would merge long ids
        is_whole = abs(number) < 10**18 and number == int(number)
    except ArithmeticError:
        return track
    return track if not is_whole else int(number) if number >= 0 else None


def is_usable(x: float, y: float, w: float, h: float) -> bool:
    """What `checked_box` accepts, at a tenth of its cost."""
    most = LARGEST_COORDINATE
    return 0 < w <= most and 0 < h <= most and -most <= x <= most and -most <= y <= most


class Draft:
    """One object's boxes in the file's order, packed so that the garbage collector skips them."""

    COLUMNS = (
        *("place", "frame", "x", "y", "w", "h"),
        *("source", "confidence", "occluded", "accepted"),
    )

    def __init__(self, key: Hashable, label: str, origin: str) -> None:
        self.key, self.label, self.origin = key, label, origin
        self.values = array("d")
        self.attributes: dict[int, Mapping[str, str]] = {}
        """By position among the boxes."""

    def __len__(self) -> int:
        return len(self.values) // len(self.COLUMNS)


class Reading:
    def __init__(self, footage: Footage, progress: Progress, as_keyframes: bool) -> None:
        self.footage, self.progress, self.as_keyframes = footage, progress, as_keyframes
        self.drafts: list[Draft] = []
        self.labels: list[str] = []
        """Those that the file declares, used or not."""
        self.attributes: dict[str, Attribute] = {}
        """Those that the file declares."""
        self.notes: list[str] = []
        self.tallies: Counter[tuple[str, str]] = Counter()
        self.frame_step = 1
        """How far apart the frames are that the file covers."""
        self.several_files = False
        self.file, self.unit, self.place = "", "line", 0
        self._named: dict[tuple[Hashable, str], Draft] = {}
        self._keys: set[Hashable] = set()
        self._room = limits.MOST_BOXES

    def error(self, cause: str) -> InputError:
        where = f"{self.file}, {self.unit} {self.place}" if self.place else self.file
        return InputError(f"{where}: {cause}")

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def tally(self, noun: str, sentence: str) -> None:
        """Count one more towards a note; `sentence` has {} where "3 nouns" goes."""
        self.tallies[noun, sentence] += 1

    def draft(self, key: Hashable, label: str = "") -> Draft:
        """The object with this id and label. A key of None gathers boxes that have no identity."""
        found = self._named.get((key, label))
        if found is None:
            clean = self.name(label) or DEFAULT_LABEL
            found = self._named.get((key, clean))
            if found is None:
                self.check_objects(len(self.drafts) + 1)
                found = Draft(key, clean, f"{self.file}, {self.unit}")
                self.drafts.append(found)
            self._named[key, label] = self._named[key, clean] = found
        return found

    def own_key(self, number: str) -> Hashable:
        """For a track that the file lists once: its id, unless that is no number or is taken."""
        usable = re.fullmatch(r"\d{1,18}", number) and int(number) not in self._keys
        key = int(number) if usable else f"track {len(self._keys)}"
        self._keys.add(key)
        return key

    def add(
        self,
        draft: Draft,
        frame: float,
        box: Sequence[float],
        source: int = UNSAID,
        confidence: float = nan,
        occluded: bool = False,
        accepted: bool = False,
        attributes: Mapping[str, str] | None = None,
    ) -> None:
        if self.as_keyframes:
            if source == Source.INTERPOLATED:
                return
            source, confidence = Source.MANUAL, nan
        x, y, w, h = box
        if not is_usable(x, y, w, h):
            if min(w, h) == 0:
                self.tally("box", "Left out {} with no width or height.")
                return
            self.check_box(box)
        if attributes:
            draft.attributes[len(draft)] = attributes
        self._append(draft, (self.place, frame, x, y, w, h, source, confidence, occluded, accepted))

    def add_absence(self, draft: Draft, frame: float) -> None:
        self._append(draft, (self.place, frame, nan, nan, nan, nan, Source.MANUAL, nan, 0, 0))

    def add_stretch(
        self,
        draft: Draft,
        frames: range,
        boxes: np.ndarray | float,
        source: Source,
        occluded: bool = False,
        attributes: Mapping[str, str] | None = None,
    ) -> None:
        """Many rows that the file implies. NaN in place of `boxes` makes them absences."""
        self._make_room(len(frames))
        if attributes:
            positions = range(len(draft), len(draft) + len(frames))
            draft.attributes.update(dict.fromkeys(positions, attributes))
        values = np.tile([self.place, 0, 0, 0, 0, 0, source, nan, occluded, 0], (len(frames), 1))
        values[:, 1], values[:, 2:6] = frames, boxes
        draft.values.frombytes(values.tobytes())

    def _append(self, draft: Draft, values: tuple[float, ...]) -> None:
        self.whole(values[1], "frame")
        self._make_room(1)
        draft.values.extend(values)

    def _make_room(self, count: int) -> None:
        self._room -= count
        if self._room < 0:
            raise self.error(f"over {limits.MOST_BOXES:,} boxes, the most for an import.")

    def check_box(self, box: Iterable[float]) -> None:
        try:
            checked_box(box)
        except InputError as error:
            raise self.error(str(error).replace("The", "the", 1)) from None

    def check_objects(self, count: int) -> None:
        if count > limits.MOST_OBJECTS:
            raise self.error(f"over {limits.MOST_OBJECTS:,} objects, the most for an import.")

    def whole(self, number: float, what: str) -> int:
        if not (abs(number) < 1e15 and number == int(number)):
            raise self.error(f"the {what} must be a whole number, not {number:g}.")
        return int(number)

    def flag(self, value: object, what: str) -> bool:
        word = str(value).strip().lower()
        if word not in _YES and word not in _NO:
            raise self.error(f"{what} must be 0 or 1, not {quoted(value)}.")
        return word in _YES

    def source(self, word: str) -> Source:
        try:
            return Source[word.upper()]
        except KeyError:
            raise self.error(
                f"the source must be manual, tracked or interpolated, not {quoted(word)}."
            ) from None

    def text(self, value: str) -> str:
        if len(value) > limits.LONGEST_TEXT:
            raise self.error(f"{quoted(value)} is over {limits.LONGEST_TEXT:,} characters long.")
        # macOS stores an accent apart from its letter, which would make two labels that look alike.
        return normalize("NFC", _NOT_TEXT.sub("\ufffd", re.sub("\r\n?", "\n", value)))

    def name(self, value: str) -> str:
        """A label or an attribute's name."""
        return one_line(self.text(value))

    def check_size(self, width: object, height: object) -> None:
        ours = self.footage.size
        if width and height and (str(width), str(height)) != tuple(map(str, ours)):
            self.note(
                f"The file was made for pictures of {width!s:.9} x {height!s:.9}, but the "
                f"video's are {ours[0]} x {ours[1]}. Its boxes were not scaled."
            )

    def this_video[Key: Hashable](self, names: Mapping[Key, object]) -> Key:
        """Of the videos that one file covers, the one that is being annotated."""
        if len(names) == 1:
            return next(iter(names))
        # Label Studio puts eight hex digits before the name of an upload.
        ours = re.compile(rf"([0-9a-f]{{8}}-)?{re.escape(self.footage.path.stem)}(\.\w+)?")
        keys = [key for key, name in names.items() if ours.fullmatch(PurePosixPath(str(name)).name)]
        if len(keys) != 1:
            raise InputError(
                f"{self.file} covers {counted(len(names), 'video')} ({listed(names.values())}), "
                f"and exactly one must be named like {self.footage.path.name}."
            )
        self.note(f"Left out the file's {counted(len(names) - 1, 'other video')}.")
        return keys[0]
