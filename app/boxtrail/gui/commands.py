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


ALWAYS, PROJECT, VIDEO, OBJECT = Needs.NOTHING, Needs.PROJECT, Needs.VIDEO, Needs.OBJECT
TWO_OBJECTS, TRACKABLE = Needs.TWO_OBJECTS, Needs.TRACKABLE


@dataclass(frozen=True)
class Command:
    id: str
    title: str
    keys: str
    """With spaces between alternatives."""
    needs: Needs
    run: Callable[[MainWindow], object]
    icon: str = ""
    checked: Callable[[MainWindow], bool] | None = None
    repeats: bool = False
    """While its key is held."""


def _preference(name: str, title: str, keys: str = "") -> Command:
    def checked(w: MainWindow) -> bool:
        return getattr(w.workspace.preferences, name)

    def toggle(w: MainWindow) -> None:
        w.workspace.prefer(**{name: not checked(w)})

    return Command(name, title, keys, ALWAYS, toggle, checked=checked)


def _member(group: str, name: str, title: str, keys: str, icon: str = "") -> Command:
    """Adds `name` to a list in the preferences, or takes it out."""

    def members(w: MainWindow) -> set[str]:
        return set(getattr(w.workspace.preferences, group))

    def toggle(w: MainWindow) -> None:
        w.workspace.prefer(**{group: sorted(members(w) ^ {name})})

    return Command(name, title, keys, ALWAYS, toggle, icon, lambda w: name in members(w))


def _theme(name: str, title: str) -> Command:
    def checked(w: MainWindow) -> bool:
        return w.workspace.preferences.theme == name

    return Command(
        f"theme_{name}", title, "", ALWAYS, lambda w: w.workspace.prefer(theme=name), "", checked
    )


def _flag(name: str, title: str, keys: str) -> Command:
    def checked(w: MainWindow) -> bool:
        return bool(w.workspace.track and getattr(w.workspace.track, name))

    def toggle(w: MainWindow) -> None:
        w.editing.change(title, w.editing.track, **{name: not checked(w)})

    return Command(name, title, keys, OBJECT, toggle, checked=checked)


def _nudge(id: str, title: str, keys: str, **change: int) -> Command:
    return Command(id, title, keys, OBJECT, lambda w: w.editing.nudge(**change), repeats=True)


def _step(id: str, title: str, keys: str, frames: int, icon: str = "") -> Command:
    return Command(id, title, keys, PROJECT, lambda w: w.playback.step(frames), icon, repeats=True)


def _track(id: str, title: str, keys: str, direction: int, icon: str = "", **how: bool) -> Command:
    return Command(id, title, keys, TRACKABLE, lambda w: w.tracking.track(direction, **how), icon)


# A menu is a list of groups. A slash in its name makes it a submenu.
MENUS: dict[str, list[list[Command]]] = {
    "File": [[
        Command("open", "Open…", "Ctrl+O", ALWAYS,
                lambda w: w.files.choose(), "folder-open-outline"),
        Command("open_folder", "Open a folder of images…", "Ctrl+Shift+O", ALWAYS,
                lambda w: w.files.choose(folder=True)),
        Command("relink", "Locate the video…", "", PROJECT, lambda w: w.files.relink()),
        Command("save_copy", "Save a copy…", "Ctrl+Shift+S", PROJECT,
                lambda w: w.files.save_copy()),
    ], [
        Command("import", "Import annotations…", "Ctrl+I", PROJECT,
                lambda w: w.transfers.import_()),
        Command("import_folder", "Import a folder of annotations…", "", PROJECT,
                lambda w: w.transfers.import_(folder=True)),
        Command("export", "Export…", "Ctrl+E", OBJECT,
                lambda w: w.transfers.export(), "export-variant"),
        Command("render", "Render video…", "", VIDEO, lambda w: w.transfers.render()),
        Command("still", "Save this frame…", "", VIDEO, lambda w: w.transfers.render(still=True)),
    ], [
        Command("close", "Close", "Ctrl+W", PROJECT, lambda w: w.files.close()),
        Command("quit", "Quit", "Ctrl+Q", ALWAYS, lambda w: w.close()),
    ]],
    "Edit": [[
        Command("undo", "Undo", "Ctrl+Z", Needs.UNDO,
                lambda w: w.editing.revisit(Project.undo), "undo", repeats=True),
        Command("redo", "Redo", "Ctrl+Shift+Z Ctrl+Y", Needs.REDO,
                lambda w: w.editing.revisit(Project.redo), "redo", repeats=True),
        Command("cancel", "Cancel or deselect", "Esc", ALWAYS, lambda w: w.editing.cancel()),
    ], [
        Command("redraw", "Redraw this box", "Shift+N", TRACKABLE,
                lambda w: w.editing.redraw(), "square-edit-outline"),
        Command("keyframe", "Keyframe", "K", OBJECT, lambda w: w.editing.toggle_keyframe()),
        Command("outside", "Outside", "O", OBJECT, lambda w: w.editing.toggle_absent()),
        Command("occluded", "Occluded", "Q", OBJECT, lambda w: w.editing.toggle_occluded()),
        Command("delete_frames", "Delete this box or range", "Del Backspace", OBJECT,
                lambda w: w.editing.delete_frames()),
    ], [
        Command("range_start", "Start the range here", "[", PROJECT,
                lambda w: w.playback.bound_span(0)),
        Command("range_end", "End the range here", "]", PROJECT,
                lambda w: w.playback.bound_span(1)),
    ]],
    "Edit/Nudge": [[
        _nudge("left", "Move left", "Alt+Left", dx=-1),
        _nudge("right", "Move right", "Alt+Right", dx=1),
        _nudge("up", "Move up", "Alt+Up", dy=-1),
        _nudge("down", "Move down", "Alt+Down", dy=1),
    ], [
        _nudge("narrower", "Narrower", "Alt+Shift+Left", dw=-1),
        _nudge("wider", "Wider", "Alt+Shift+Right", dw=1),
        _nudge("shorter", "Shorter", "Alt+Shift+Up", dh=-1),
        _nudge("taller", "Taller", "Alt+Shift+Down", dh=1),
    ]],
    "Object": [[
        Command("draw", "Draw a new object", "N", VIDEO,
                lambda w: w.editing.draw(), "shape-rectangle-plus"),
        Command("next_object", "Next object", "Tab", OBJECT,
                lambda w: w.editing.select_next(1), repeats=True),
        Command("previous_object", "Previous object", "Shift+Tab", OBJECT,
                lambda w: w.editing.select_next(-1), repeats=True),
    ], [
        _flag("hidden", "Hide", "H"),
        _flag("locked", "Lock", "L"),
    ], [
        Command("split", "Split from this frame", "Alt+M", OBJECT, lambda w: w.editing.split()),
        Command("merge", "Merge with…", "M", TWO_OBJECTS,
                lambda w: w.ask_other("merge with", w.editing.merge)),
        Command("swap", "Swap from this frame with…", "S", TWO_OBJECTS,
                lambda w: w.ask_other("swap from this frame with", w.editing.swap)),
        Command("delete_object", "Delete object", "Shift+Del", OBJECT,
                lambda w: w.editing.delete_object()),
    ], [
        Command("vocabulary", "Labels and attributes…", "", PROJECT, lambda w: w.edit_vocabulary()),
    ]],
    "Track": [[
        _track("track", "Track", "T", 1, "chevron-double-right"),
        _track("track_back", "Track back", "Shift+T", -1, "chevron-double-left"),
        _track("track_to_key", "Track to the next keyframe", "Y", 1, to_keyframe=True),
        _track("track_back_to_key", "Track back to the previous keyframe", "Shift+Y", -1,
               to_keyframe=True),
        _track("track_all", "Track all objects", "Ctrl+T", 1, everything=True),
        _track("track_all_back", "Track all objects back", "Ctrl+Shift+T", -1, everything=True),
        Command("stop", "Stop", "X", Needs.RUN, lambda w: w.tracking.stop(), "stop"),
    ], [
        Command("fill", "Fill between keyframes", "G", TRACKABLE,
                lambda w: w.tracking.fill(), "arrow-collapse-horizontal"),
        Command("fill_all", "Fill all objects", "Ctrl+G", TRACKABLE,
                lambda w: w.tracking.fill(everything=True)),
        Command("interpolate", "Interpolate between keyframes", "I", OBJECT,
                lambda w: w.editing.interpolate()),
    ], [
        Command("next_doubt", "Next doubt", "J", OBJECT,
                lambda w: w.review.go_to_next(1), "help-rhombus-outline"),
        Command("previous_doubt", "Previous doubt", "Shift+J", OBJECT,
                lambda w: w.review.go_to_next(-1)),
        Command("accept", "Accept", "Return Enter", OBJECT, lambda w: w.review.accept(), "check"),
    ], [
        _preference("repair", "Repair the drift before a correction"),
        _preference("real_time", "Track no faster than the video plays"),
    ]],
    "Go": [[
        Command("play", "Play or pause", "Space", PROJECT, lambda w: w.playback.toggle(), "play"),
    ], [
        _step("next", "Next frame", "F Right", 1, "chevron-right"),
        _step("previous", "Previous frame", "D Left", -1, "chevron-left"),
        _step("forward", "Ten frames on", "V", 10),
        _step("back", "Ten frames back", "C", -10),
        _step("first", "First frame", "Home", -(2**31), "page-first"),
        _step("last", "Last frame", "End", 2**31, "page-last"),
    ], [
        Command("next_keyframe", "Next keyframe", "R", OBJECT,
                lambda w: w.playback.go_to_keyframe(1), repeats=True),
        Command("previous_keyframe", "Previous keyframe", "E", OBJECT,
                lambda w: w.playback.go_to_keyframe(-1), repeats=True),
    ]],
    "View": [[
        _member("overlays", Overlay.CANDIDATES.value, "Candidates", "1"),
        _member("overlays", Overlay.LABELS.value, "Deduced labels", "2"),
        _member("overlays", Overlay.PATCHES.value, "Patches", "3"),
    ], [
        Command("zoom_in", "Zoom in", "+ =", PROJECT, lambda w: w.canvas.zoom(1.5), repeats=True),
        Command("zoom_out", "Zoom out", "-", PROJECT,
                lambda w: w.canvas.zoom(1 / 1.5), repeats=True),
        Command("fit", "Fit the picture", "0", PROJECT, lambda w: w.canvas.fit()),
        _preference("follow_object", "Keep the selected object in view", "Z"),
        Command("timeline_in", "Zoom the timeline in", "Ctrl++ Ctrl+=", PROJECT,
                lambda w: w.timeline.zoom(2)),
        Command("timeline_out", "Zoom the timeline out", "Ctrl+-", PROJECT,
                lambda w: w.timeline.zoom(0.5)),
    ], [
        _member("panels", "objects", "Objects and doubts", "F2"),
        _member("panels", "inspector", "Inspector", "F3", "magnify-scan"),
        _member("panels", "history", "Patch history", "F4"),
        _preference("presentation", "Presentation mode", "F5"),
    ]],
    "View/Theme": [[
        _theme("system", "As the system"),
        _theme("light", "Light"),
        _theme("dark", "Dark"),
    ]],
    "Learn": [[
        Command("walk_through", "Walk through this frame", "W", TRACKABLE,
                lambda w: w.teacher.walk_through()),
    ], [
        Command("demo", "Demo scene", "", ALWAYS, lambda w: w.teacher.open_demo()),
        Command("lessons", "Lessons", "", ALWAYS, lambda w: w.teacher.show_lessons()),
        Command("open_lesson", "Open a lesson file…", "", ALWAYS,
                lambda w: w.teacher.choose_lesson()),
    ]],
    "Help": [[
        Command("keys", "Keys…", "F1", ALWAYS, lambda w: w.edit_keys()),
        Command("log", "Show the log", "", ALWAYS, lambda w: w.show_log()),
        Command("about", "About boxtrail", "", ALWAYS, lambda w: w.show_version()),
    ]],
}  # fmt: skip

COMMANDS = {
    command.id: command for groups in MENUS.values() for group in groups for command in group
}
