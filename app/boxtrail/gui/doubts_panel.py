"""The worst doubts, and how much has been reviewed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QProgressBar, QVBoxLayout, QWidget

from boxtrail.assist.doubts import Doubt
from boxtrail.gui.review import Review
from boxtrail.gui.theme import plain_label, swatch, unfocused
from boxtrail.gui.workspace import Workspace

MOST_LISTED = 100


class DoubtsPanel(QWidget):
    def __init__(self, workspace: Workspace, review: Review) -> None:
        super().__init__()
        self._workspace, self._review = workspace, review
        self._listed: list[Doubt] = []
        self.heading = plain_label()
        self.list = unfocused(QListWidget())
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(2)
        self.list.setFrameShape(QListWidget.Shape.NoFrame)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemPressed.connect(self._visit)
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setFixedHeight(4)
        self.heading.setContentsMargins(8, 6, 8, 6)
        self.heading.setMinimumWidth(1)
        self.heading.setToolTip(
            "Reviewed frames are those that you drew, marked outside or accepted."
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for widget in (self.heading, self.progress, self.list):
            layout.addWidget(widget)
        workspace.doubts_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        queue, tracks = self._review.queue, self._workspace.tracks
        count = f"{len(queue) or 'No'} doubt{'s' * (len(queue) != 1)}"
        self.heading.setText(f"{count} · {int(self._review.reviewed * 100)}% reviewed")
        self.progress.setValue(int(self._review.reviewed * 1000))
        self._listed = [doubt for doubt in queue[:MOST_LISTED] if doubt.track in tracks]
        scrolled, current = self.list.verticalScrollBar().value(), self._review.current()
        self.list.clear()
        for doubt in self._listed:
            frames = f"{doubt.first}–{doubt.last}" if doubt.last > doubt.first else f"{doubt.first}"
            track = tracks[doubt.track]
            text = f"{track.name}, {frames}\n{doubt.reason}"
            self.list.addItem(QListWidgetItem(swatch(track.shown_colour), text))
        self.list.verticalScrollBar().setValue(scrolled)
        if current in self._listed:
            self.list.setCurrentRow(self._listed.index(current))

    def _visit(self, item: QListWidgetItem) -> None:
        doubt = self._listed[self.list.row(item)]
        # Not from within the list's own event: visiting rebuilds it.
        self._workspace.background.post(lambda: self._review.visit(doubt))
