"""The main window: it puts the views and controllers together, and no more."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QCloseEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from boxtrail import __version__
from boxtrail.gui import dialogs, theme
from boxtrail.gui.actions import Actions
from boxtrail.gui.bars import MainBar, TransportBar
from boxtrail.gui.canvas import Canvas
from boxtrail.gui.details_panel import DetailsPanel
from boxtrail.gui.doubts_panel import DoubtsPanel
from boxtrail.gui.editing import Editing
from boxtrail.gui.files import Files
from boxtrail.gui.keys_dialog import KeysDialog
from boxtrail.gui.lazy_panel import LazyPanel
from boxtrail.gui.lessons.teacher import Teacher
from boxtrail.gui.notice_bar import NoticeBar
from boxtrail.gui.objects_panel import ObjectList
from boxtrail.gui.playback import Playback
from boxtrail.gui.review import Review
from boxtrail.gui.status_bar import StatusBar
from boxtrail.gui.timeline import Timeline
from boxtrail.gui.tracking import Tracking
from boxtrail.gui.transfers import Transfers
from boxtrail.gui.vocabulary_dialog import VocabularyDialog
from boxtrail.gui.welcome import Welcome
from boxtrail.gui.workspace import Workspace
from boxtrail.storage import FOLDERS
lazy from boxtrail.formats.files import ANNOTATION_SUFFIXES

LANES_HEIGHT = 184
HISTORY_HEIGHT = 150
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class MainWindow(QMainWindow):
    files: Files
    playback: Playback
    tracking: Tracking
    editing: Editing
    review: Review
    transfers: Transfers
    teacher: Teacher
    commands: Actions
    canvas: Canvas
    timeline: Timeline

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.workspace = workspace = Workspace(self)
        self.files = Files(workspace, self)
        self.playback = Playback(workspace)
        self.tracking = Tracking(workspace)
        self.editing = Editing(workspace, self.tracking, self.playback)
        self.review = Review(workspace)
        self.transfers = Transfers(workspace, self)
        self.teacher = Teacher(self)
        self.commands = Actions(self)
        self._look: tuple[str, float] | None = None
        self._apply_look()
        self._lay_out()
        self.canvas.grabbed.connect(self.editing.grab)
        self._refresher = QTimer(self, interval=0, singleShot=True)
        self._refresher.timeout.connect(self._refresh)
        for signal in (
            *(workspace.opened, workspace.edited, workspace.selection_changed, workspace.shown),
            *(workspace.view_changed, workspace.doubts_changed, workspace.saving_changed),
            *(self.files.changed, self.playback.changed, self.tracking.changed),
            *(self.transfers.changed, self.teacher.changed),
        ):
            signal.connect(self._refresh_soon)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.resize(
            self.screen().availableSize().boundedTo(self.size().expandedTo(theme.ROOMY_WINDOW))
        )
        self.restoreGeometry(QByteArray.fromBase64(workspace.preferences.geometry.encode()))
        self._refresh()

    def ask_other(self, question: str, chosen: Callable[[int], None]) -> None:
        """A menu of the other objects, the likeliest first."""
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(theme.literal(f"{self.editing.track.name}: {question}")).setEnabled(False)
        for track in self.editing.others_by_nearness():
            action = menu.addAction(theme.swatch(track.shown_colour), theme.literal(track.name))
            action.triggered.connect(partial(self.workspace.attempt, partial(chosen, track.id)))
        menu.popup(self.canvas.mapToGlobal(self.canvas.rect().center()))
        menu.setActiveAction(menu.actions()[1])

    def edit_keys(self) -> None:
        dialogs.show(KeysDialog(self.workspace, self.commands, self))

    def edit_vocabulary(self) -> None:
        dialogs.show(VocabularyDialog(self.editing.project, self))

    def show_log(self) -> None:
        self.workspace.tell(f"The log to attach to a report is in {FOLDERS.user_log_path}.")
        QDesktopServices.openUrl(QUrl.fromLocalFile(FOLDERS.user_log_path))

    def show_version(self) -> None:
        self.workspace.tell(
            f"boxtrail {__version__}: semi-automatic video annotation with MR-CNN and MDT."
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        importing = self.workspace.project and path.suffix.lower() in (*ANNOTATION_SUFFIXES, ".zip")
        self.workspace.attempt(
            partial(self.transfers.import_ if importing else self.files.open, path)
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.tracking.stop()
        busy = self.transfers.activity
        if busy and not dialogs.ask(self, f"{busy} is still under way.", ["Stop it and quit"]):
            return
        if self.files.close():
            self.workspace.prefer(geometry=self.saveGeometry().toBase64().toStdString())
            self.hide()
            self.transfers.cancel()
            self.tracking.close()
            self.workspace.close()
            event.accept()

    def _lay_out(self) -> None:
        workspace = self.workspace
        self.canvas, self.timeline = Canvas(workspace), Timeline(workspace)
        self.objects = ObjectList(workspace, self.editing)
        self.details = DetailsPanel(workspace, self.editing)
        self.doubts = DoubtsPanel(workspace, self.review)
        self.transport = TransportBar(workspace, self.commands)
        self.inspector = LazyPanel(workspace, "boxtrail.gui.inspector.panel", "Inspector")
        self.history = LazyPanel(workspace, "boxtrail.gui.inspector.history", "PatchHistory")
        heading = theme.plain_label("Objects")
        heading.setContentsMargins(8, 6, 8, 6)
        side = _splitter(
            _DOWN, (_column(heading, self.objects, self.details), 300), (self.doubts, 200)
        )
        self._panels = {"objects": side, "inspector": self.inspector, "history": self.history}
        self.middle = _splitter(_ACROSS, (side, 215), (self.canvas, 0), (self.inspector, 350))
        lanes = _splitter(_DOWN, (self.timeline, 0), (self.history, HISTORY_HEIGHT))
        height = LANES_HEIGHT + HISTORY_HEIGHT * ("history" in workspace.preferences.panels)
        self._work = _splitter(_DOWN, (self.middle, 0), (_column(self.transport, lanes), height))
        self.welcome = Welcome(workspace, self.files, self.commands)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._work)
        self.setCentralWidget(self._pages)
        self.notices = NoticeBar(workspace, self._pages)
        self.toolbar = MainBar(workspace, self.commands, self.editing)
        self.addToolBar(self.toolbar)
        self.status = StatusBar(self)
        self.setStatusBar(self.status)

    def _refresh_soon(self) -> None:
        self._refresher.start()

    def _refresh(self) -> None:
        workspace = self.workspace
        self._apply_look()
        self.commands.refresh()
        self.status.refresh()
        for name, panel in self._panels.items():
            if panel.isHidden() == (name in workspace.preferences.panels):
                panel.setHidden(not panel.isHidden())
                if panel is self.history and self._work.isVisible():
                    upper, lower = self._work.sizes()
                    more = -HISTORY_HEIGHT if panel.isHidden() else HISTORY_HEIGHT
                    self._work.setSizes([upper - more, lower + more])
        source = workspace.video or (workspace.project and workspace.project.footage)
        room = self.teacher.room
        name = room.title if room else source.path.name if source else ""
        # Qt takes "[*]" in a title for its own placeholder unless it is doubled.
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} — boxtrail" if name else "boxtrail")
        self.toolbar.setVisible(room is None)
        page = room or (self._work if source else self.welcome)
        if self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        if self._pages.currentWidget() is not page:
            self._pages.setCurrentWidget(page)
            self.notices.raise_()
            (room or self.canvas).setFocus()

    def _follow_system(self) -> None:
        self._look = None
        self._apply_look()

    def _apply_look(self) -> None:
        look = self.workspace.preferences.theme, self.workspace.scale
        if look != self._look:
            self._look = look
            theme.apply_theme(*look)
            self.commands.load_icons()


def _column(*widgets: QWidget) -> QWidget:
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for widget in widgets:
        layout.addWidget(widget)
    return column


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part has its size in pixels; 0 takes what is left."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=3)
    for index, (widget, size) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, not size)
    splitter.setSizes([size or 1 for _, size in parts])
    return splitter
