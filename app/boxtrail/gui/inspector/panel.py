"""The inspector's panel: it joins the views to the workspace."""

from PySide6.QtGui import QHideEvent, QPalette
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from boxtrail.gui.inspector.exporting import Figure, add_export_actions
from boxtrail.gui.inspector.look import tool_button
from boxtrail.gui.inspector.pages import MemoryPage, Page, PatchesPage, SearchPage
from boxtrail.gui.inspector.settings_page import SettingsPage
from boxtrail.gui.inspector.subject import Subject, subject_of
from boxtrail.gui.inspector.throttle import Throttle
from boxtrail.gui.inspector.trials import Trials
from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.gui.workspace import Workspace
from boxtrail.project.document import Cause, Event

REFRESH_SECONDS = 0.08
RUN_REFRESH_SECONDS = 0.2
"""While tracking, which needs the processor more."""
_SEARCH_TITLES = {"mrcnn": "Graph", "mdt": "Particles"}


class Inspector(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.subject = Subject(workspace.preferences.tracker)
        self.trials = Trials(workspace, self)
        self.patches, self.search, self.memory = PatchesPage(), SearchPage(), MemoryPage()
        self.settings = SettingsPage(workspace)
        self.title, self.status, self.mark = plain_label(), plain_label(muted=True), plain_label()
        self.occluder = tool_button("Occluder", "Cover part of the target; watch its patches")
        self.occluder.setCheckable(True)
        self.save = tool_button("Save as ▾", "Save this plot, or every frame's patch figures")
        self.menu = QMenu(self)
        add_export_actions(self.menu, workspace, self._figure)
        self.tabs = unfocused(QTabBar(documentMode=True, usesScrollButtons=False))
        self._pages = QStackedWidget()
        self._lay_out()

        self._throttle = Throttle(self, REFRESH_SECONDS, self._refresh)
        for signal in (workspace.shown, workspace.selection_changed):
            signal.connect(self._throttle.request)
        workspace.edited.connect(self._follow_edit)
        workspace.view_changed.connect(self._follow_preferences)
        workspace.pointer_moved.connect(self.search.point_near)
        self.trials.changed.connect(self._throttle.request)
        self.tabs.currentChanged.connect(self._turn_to)
        self.occluder.clicked.connect(self._toggle_occluder)
        self.search.pointed.connect(workspace.point_at)
        self.memory.view.chosen.connect(workspace.go_to)
        for page in (self.patches, self.search, self.memory):
            page.rerun_asked.connect(self._rerun)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a minimised window keeps its trial
            self.trials.end()

    def _lay_out(self) -> None:
        pages = {"Patches": self.patches, "Graph": self.search, "Memory": self.memory}
        for title, page in (*pages.items(), ("Settings", self.settings)):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
        self.mark.setBackgroundRole(QPalette.ColorRole.Highlight)
        self.mark.setForegroundRole(QPalette.ColorRole.HighlightedText)
        self.mark.setAutoFillBackground(True)
        self.mark.setContentsMargins(5, 0, 5, 0)
        self.save.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.save.setMenu(self.menu)
        self.save.setStyleSheet("::menu-indicator { image: none }")
        for label in (self.title, self.status):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.setSpacing(0)
        for widgets in ((self.title, self.occluder, self.save), (self.mark, self.status)):
            row = QHBoxLayout()
            row.setContentsMargins(8, 0, 6, 3)
            row.setSpacing(5)
            for widget in widgets:
                row.addWidget(widget, widget in (self.title, self.status))
            layout.addLayout(row)
        layout.addWidget(self.tabs)
        layout.addWidget(self._pages, 1)

    def _refresh(self) -> None:
        workspace = self._workspace
        subject = subject_of(workspace, self.trials)
        if subject.can_rerun and workspace.loading:  # its evidence may be on the way
            self._throttle.request()
            return
        self.subject = subject
        self.title.setText(subject.title)
        self.status.setText(subject.status)
        self.mark.setText(subject.trial)
        self.mark.setVisible(bool(subject.trial))
        self.occluder.setChecked(self.trials.occluder is not None)
        self.occluder.setEnabled(
            bool(workspace.video and workspace.track and workspace.track.box_at(workspace.frame))
        )
        self.tabs.setTabText(self._pages.indexOf(self.search), _SEARCH_TITLES[subject.tracker])
        if isinstance(page := self._pages.currentWidget(), Page):
            page.show_subject(subject)
        else:
            self.settings.show_tracker(
                (workspace.track or workspace.preferences).tracker, subject.run
            )

    def _follow_edit(self, event: Event) -> None:
        self._throttle.rest(RUN_REFRESH_SECONDS if event.cause is Cause.RUN else 0)

    def _follow_preferences(self) -> None:
        if self._workspace.track is None:
            self._throttle.request()

    def _turn_to(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        self._throttle.now()

    def _toggle_occluder(self, on: bool) -> None:
        if on:
            self.trials.occlude()
            if self._pages.currentWidget() in (self.memory, self.settings):
                self.tabs.setCurrentIndex(self._pages.indexOf(self.patches))
        else:
            self.trials.end()

    def _rerun(self) -> None:
        if run := subject_of(self._workspace, self.trials).run:
            self.trials.rerun(run)

    def _figure(self) -> Figure | None:
        subject, page = self.subject, self._pages.currentWidget()
        if not (isinstance(page, Page) and subject.step):
            return None
        name = f"{self.tabs.tabText(self.tabs.currentIndex()).lower()}-{self._workspace.frame}"
        title = ". ".join(filter(None, (subject.trial, subject.title, subject.status)))
        return Figure(name, title, page.figure)
