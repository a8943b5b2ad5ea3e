"""Everything the user can ask for, declared once for the menus, toolbar, keys and help."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from boxtrail.project.document import Project
from boxtrail.results import Overlay

if TYPE_CHECKING:
    from boxtrail.gui.window import MainWindow


class Needs(Enum):
    NOTHING = auto()
    PROJECT = auto()
    VIDEO = auto()
    OBJECT = auto()
    TWO_OBJECTS = auto()
    TRACKABLE = auto()
    RUN = auto()
    UNDO = auto()
    REDO = auto()


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    run: Callable[["MainWindow"], object]
    keys: tuple[str, ...] = ()
    needs: Needs = Needs.PROJECT
    icon: str = ""
    checked: Callable[["MainWindow"], bool] | None = None
    repeats: bool = False
    """While its key is held."""


def _preference(name: str, title: str, *keys: str) -> Command:
    def checked(w: "MainWindow") -> bool:
        return getattr(w.workspace.preferences, name)

    return Command(
        name,
        title,
        lambda w: w.workspace.prefer(**{name: not checked(w)}),
        keys,
        Needs.NOTHING,
        checked=checked,
    )


def _member(group: str, name: str, title: str, key: str, icon: str = "") -> Command:
    """Adds `name` to a list in the preferences, or takes it out."""

    def members(w: "MainWindow") -> set[str]:
        return set(getattr(w.workspace.preferences, group))

    def toggle(w: "MainWindow") -> None:
        w.workspace.prefer(**{group: sorted(members(w) ^ {name})})

    return Command(name, title, toggle, (key,), Needs.NOTHING, icon, lambda w: name in members(w))


def _theme(name: str, title: str) -> Command:
    return Command(
        f"theme_{name}",
        title,
        lambda w: w.workspace.prefer(theme=name),
        needs=Needs.NOTHING,
        checked=lambda w: w.workspace.preferences.theme == name,
    )


def _flag(name: str, title: str, key: str) -> Command:
    def checked(w: "MainWindow") -> bool:
        return bool(w.workspace.track and getattr(w.workspace.track, name))

    return Command(
        name,
        title,
        lambda w: w.editing.change(title, **{name: not checked(w)}),
        (key,),
        Needs.OBJECT,
        checked=checked,
    )


def _nudge(id: str, title: str, key: str, **change: int) -> Command:
    return Command(
        id, title, lambda w: w.editing.nudge(**change), (key,), Needs.OBJECT, repeats=True
    )


def _step(id: str, title: str, frames: int, *keys: str, icon: str = "") -> Command:
    return Command(id, title, lambda w: w.playback.step(frames), keys, icon=icon, repeats=True)


_ALWAYS, _VIDEO, _OBJECT, _TRACKABLE = Needs.NOTHING, Needs.VIDEO, Needs.OBJECT, Needs.TRACKABLE

# A menu is a list of groups. A slash in its name makes it a submenu.
MENUS: dict[str, list[list[Command]]] = {
    "File": [
        [
            Command(
                "open",
                "Open…",
                lambda w: w.files.choose(),
                ("Ctrl+O",),
                _ALWAYS,
                "folder-open-outline",
            ),
            Command(
                "open_folder",
                "Open a folder of images…",
                lambda w: w.files.choose(folder=True),
                ("Ctrl+Shift+O",),
                _ALWAYS,
            ),
            Command("relink", "Locate the video…", lambda w: w.files.relink()),
            Command("save_copy", "Save a copy…", lambda w: w.files.save_copy(), ("Ctrl+Shift+S",)),
        ],
        [
            Command("import", "Import annotations…", lambda w: w.transfers.import_(), ("Ctrl+I",)),
            Command(
                "export",
                "Export…",
                lambda w: w.transfers.export(),
                ("Ctrl+E",),
                _OBJECT,
                "export-variant",
            ),
            Command("render", "Render video…", lambda w: w.transfers.render(), needs=_VIDEO),
            Command(
                "still", "Save this frame…", lambda w: w.transfers.render(still=True), needs=_VIDEO
            ),
        ],
        [
            Command("close", "Close", lambda w: w.files.close(), ("Ctrl+W",)),
            Command("quit", "Quit", lambda w: w.close(), ("Ctrl+Q",), _ALWAYS),
        ],
    ],
    "Edit": [
        [
            Command(
                "undo",
                "Undo",
                lambda w: w.editing.revisit(Project.undo),
                ("Ctrl+Z",),
                Needs.UNDO,
                "undo",
                repeats=True,
            ),
            Command(
                "redo",
                "Redo",
                lambda w: w.editing.revisit(Project.redo),
                ("Ctrl+Shift+Z", "Ctrl+Y"),
                Needs.REDO,
                "redo",
                repeats=True,
            ),
            Command(
                "cancel", "Cancel or deselect", lambda w: w.editing.cancel(), ("Esc",), _ALWAYS
            ),
        ],
        [
            Command(
                "redraw",
                "Redraw this box",
                lambda w: w.editing.redraw(),
                ("Shift+N",),
                _TRACKABLE,
                "square-edit-outline",
            ),
            Command("keyframe", "Keyframe", lambda w: w.editing.toggle_keyframe(), ("K",), _OBJECT),
            Command("outside", "Outside", lambda w: w.editing.toggle_absent(), ("O",), _OBJECT),
            Command("occluded", "Occluded", lambda w: w.editing.toggle_occluded(), ("Q",), _OBJECT),
            Command(
                "delete_frames",
                "Delete this box or range",
                lambda w: w.editing.delete_frames(),
                ("Del", "Backspace"),
                _OBJECT,
            ),
        ],
        [
            Command(
                "range_start", "Start the range here", lambda w: w.playback.bound_span(0), ("[",)
            ),
            Command("range_end", "End the range here", lambda w: w.playback.bound_span(1), ("]",)),
        ],
    ],
    "Edit/Nudge": [
        [
            _nudge("left", "Move left", "Alt+Left", dx=-1),
            _nudge("right", "Move right", "Alt+Right", dx=1),
            _nudge("up", "Move up", "Alt+Up", dy=-1),
            _nudge("down", "Move down", "Alt+Down", dy=1),
        ],
        [
            _nudge("narrower", "Narrower", "Alt+Shift+Left", dw=-1),
            _nudge("wider", "Wider", "Alt+Shift+Right", dw=1),
            _nudge("shorter", "Shorter", "Alt+Shift+Up", dh=-1),
            _nudge("taller", "Taller", "Alt+Shift+Down", dh=1),
        ],
    ],
    "Object": [
        [
            Command(
                "draw",
                "Draw a new object",
                lambda w: w.editing.draw(),
                ("N",),
                _VIDEO,
                "shape-rectangle-plus",
            ),
            Command(
                "next_object",
                "Next object",
                lambda w: w.editing.select_next(1),
                ("Tab",),
                _OBJECT,
                repeats=True,
            ),
            Command(
                "previous_object",
                "Previous object",
                lambda w: w.editing.select_next(-1),
                ("Shift+Tab",),
                _OBJECT,
                repeats=True,
            ),
        ],
        [_flag("hidden", "Hide", "H"), _flag("locked", "Lock", "L")],
        [
            Command(
                "split", "Split from this frame", lambda w: w.editing.split(), ("Alt+M",), _OBJECT
            ),
            Command(
                "merge",
                "Merge with…",
                lambda w: w.ask_other("Merge with", w.editing.merge),
                ("M",),
                Needs.TWO_OBJECTS,
            ),
            Command(
                "swap",
                "Swap from this frame with…",
                lambda w: w.ask_other("Swap from this frame with", w.editing.swap),
                ("S",),
                Needs.TWO_OBJECTS,
            ),
            Command(
                "delete_object",
                "Delete object",
                lambda w: w.editing.delete_object(),
                ("Shift+Del",),
                _OBJECT,
            ),
        ],
        [Command("vocabulary", "Labels and attributes…", lambda w: w.edit_vocabulary())],
    ],
    "Track": [
        [
            Command(
                "track",
                "Track",
                lambda w: w.tracking.track(1),
                ("T",),
                _TRACKABLE,
                "chevron-double-right",
            ),
            Command(
                "track_back",
                "Track back",
                lambda w: w.tracking.track(-1),
                ("Shift+T",),
                _TRACKABLE,
                "chevron-double-left",
            ),
            Command(
                "track_to_key",
                "Track to the next keyframe",
                lambda w: w.tracking.track(1, to_keyframe=True),
                ("Y",),
                _TRACKABLE,
            ),
            Command(
                "track_back_to_key",
                "Track back to the previous keyframe",
                lambda w: w.tracking.track(-1, to_keyframe=True),
                ("Shift+Y",),
                _TRACKABLE,
            ),
            Command(
                "track_all",
                "Track all objects",
                lambda w: w.tracking.track(1, everything=True),
                ("Ctrl+T",),
                _TRACKABLE,
            ),
            Command(
                "track_all_back",
                "Track all objects back",
                lambda w: w.tracking.track(-1, everything=True),
                ("Ctrl+Shift+T",),
                _TRACKABLE,
            ),
            Command("stop", "Stop", lambda w: w.tracking.stop(), ("X",), Needs.RUN, "stop"),
        ],
        [
            Command(
                "fill",
                "Fill between keyframes",
                lambda w: w.tracking.fill(),
                ("G",),
                _TRACKABLE,
                "arrow-collapse-horizontal",
            ),
            Command(
                "fill_all",
                "Fill all objects",
                lambda w: w.tracking.fill(everything=True),
                ("Ctrl+G",),
                _TRACKABLE,
            ),
            Command(
                "interpolate",
                "Interpolate between keyframes",
                lambda w: w.editing.interpolate(),
                ("I",),
                _OBJECT,
            ),
        ],
        [
            Command(
                "next_doubt",
                "Next doubt",
                lambda w: w.review.go_to_next(1),
                ("J",),
                _OBJECT,
                "help-rhombus-outline",
            ),
            Command(
                "previous_doubt",
                "Previous doubt",
                lambda w: w.review.go_to_next(-1),
                ("Shift+J",),
                _OBJECT,
            ),
            Command(
                "accept",
                "Accept",
                lambda w: w.review.accept(),
                ("Return", "Enter"),
                _OBJECT,
                "check",
            ),
        ],
        [
            _preference("repair", "Repair the drift before a correction"),
            _preference("real_time", "Track no faster than the video plays"),
        ],
    ],
    "Go": [
        [Command("play", "Play or pause", lambda w: w.playback.toggle(), ("Space",), icon="play")],
        [
            _step("next", "Next frame", 1, "F", "Right", icon="chevron-right"),
            _step("previous", "Previous frame", -1, "D", "Left", icon="chevron-left"),
            _step("forward", "Ten frames on", 10, "V"),
            _step("back", "Ten frames back", -10, "C"),
            _step("first", "First frame", -(2**31), "Home", icon="page-first"),
            _step("last", "Last frame", 2**31, "End", icon="page-last"),
        ],
        [
            Command(
                "next_keyframe",
                "Next keyframe",
                lambda w: w.playback.go_to_keyframe(1),
                ("R",),
                _OBJECT,
                repeats=True,
            ),
            Command(
                "previous_keyframe",
                "Previous keyframe",
                lambda w: w.playback.go_to_keyframe(-1),
                ("E",),
                _OBJECT,
                repeats=True,
            ),
        ],
    ],
    "View": [
        [
            _member("overlays", Overlay.CANDIDATES.value, "Candidates", "1"),
            _member("overlays", Overlay.LABELS.value, "Deduced labels", "2"),
            _member("overlays", Overlay.PATCHES.value, "Patches", "3"),
        ],
        [
            Command("zoom_in", "Zoom in", lambda w: w.canvas.zoom(1.5), ("+", "="), repeats=True),
            Command("zoom_out", "Zoom out", lambda w: w.canvas.zoom(1 / 1.5), ("-",), repeats=True),
            Command("fit", "Fit the picture", lambda w: w.canvas.fit(), ("0",)),
            _preference("follow_object", "Keep the selected object in view", "Z"),
            Command(
                "timeline_in",
                "Zoom the timeline in",
                lambda w: w.timeline.zoom(2),
                ("Ctrl++", "Ctrl+="),
            ),
            Command(
                "timeline_out", "Zoom the timeline out", lambda w: w.timeline.zoom(0.5), ("Ctrl+-",)
            ),
        ],
        [
            _member("panels", "objects", "Objects and doubts", "F2"),
            _member("panels", "inspector", "Inspector", "F3", "magnify-scan"),
            _member("panels", "history", "Patch history", "F4"),
            _preference("presentation", "Presentation mode", "F5"),
        ],
    ],
    "View/Theme": [
        [_theme("system", "As the system"), _theme("light", "Light"), _theme("dark", "Dark")]
    ],
    "Help": [
        [
            Command("keys", "Keys…", lambda w: w.edit_keys(), ("F1",), _ALWAYS),
            Command("log", "Show the log", lambda w: w.show_log(), needs=_ALWAYS),
            Command("about", "About boxtrail", lambda w: w.show_version(), needs=_ALWAYS),
        ]
    ],
}

COMMANDS = {
    command.id: command for groups in MENUS.values() for group in groups for command in group
}
