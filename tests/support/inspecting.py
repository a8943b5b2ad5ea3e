"""A short tracked clip, and a user who has the inspector open on it."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from support.clips import write_clip
from support.stage import SIZE, walk, walking

LENGTH = 14


def walking_clip(folder):
    return write_clip(folder / "walk.mp4", LENGTH, SIZE, paint=lambda frame, _: walking(frame))


def open_panel(user, name="inspector"):
    panel = getattr(user.window, name)
    if not panel.isVisible():
        user.press({"inspector": "F3", "history": "F4"}[name])
    user.wait(lambda: panel.content and panel.content.isVisible())
    return panel.content


def draw_walker(user, folder, tracker="mrcnn"):
    user.workspace.prefer(tracker=tracker)
    user.open(walking_clip(folder))
    user.draw(walk(0))


def track_on(user):
    user.press("T")
    user.finish_runs()


def turn_to(user, title):
    """Click one of the inspector's tabs."""
    tabs = open_panel(user).tabs
    user.wait(lambda: title in map(tabs.tabText, range(tabs.count())))
    place = [*map(tabs.tabText, range(tabs.count()))].index(title)
    user.click(tabs, tabs.tabRect(place).center())


def inspect(user, frame):
    """Go to a frame, and return what the inspector has of it."""
    inspector = open_panel(user)
    user.go_to(frame)
    user.wait(lambda: inspector.subject.title.endswith(f"frame {frame}"))
    return inspector.subject


def hover(user, widget, at):
    """Through the window, which also sends the enter and leave events."""
    window = widget.window()
    for offset in (QPoint(1, 0), QPoint()):
        QTest.mouseMove(window.windowHandle(), widget.mapTo(window, at + offset))
    user.settle()


def choose(user, menu, words):
    user.wait(menu.isVisible)
    action = next(action for action in menu.actions() if words in action.text())
    user.click(menu, menu.actionGeometry(action).center())
