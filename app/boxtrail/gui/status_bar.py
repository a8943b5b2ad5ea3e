"""What is happening or what to do next, and whether the work is saved."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar

from boxtrail.gui.theme import plain_label, unfocused

if TYPE_CHECKING:
    from boxtrail.gui.window import MainWindow


class StatusBar(QStatusBar):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(sizeGripEnabled=False)
        self._window = window
        self._failure = ""
        self.hint, self.saving = plain_label(), plain_label(muted=True)
        self.hint.setMinimumWidth(1)
        self.setContentsMargins(6, 0, 8, 0)
        self._progress, self.cancel = QProgressBar(), unfocused(QPushButton("Cancel"))
        self._progress.setMaximumSize(200, 18)
        self.cancel.setMaximumHeight(20)
        self.cancel.clicked.connect(window.transfers.cancel)
        self.addWidget(self.hint, 1)
        for widget in (self._progress, self.cancel, self.saving):
            self.addPermanentWidget(widget)

    def refresh(self) -> None:
        window = self._window
        workspace, transfers, file = window.workspace, window.transfers, window.workspace.file
        self.hint.setText(window.files.activity or window.teacher.hint or self._next_step())
        for widget in (self._progress, self.cancel):
            widget.setVisible(bool(transfers.activity))
        self._progress.setFormat(f"{transfers.activity} %p%")
        self._progress.setValue(int(transfers.share * 100))
        failure = file.failure if file else ""
        if failure and failure != self._failure:
            workspace.warn(
                f"{failure}. It will be tried again.", {"Save a copy…": window.files.save_copy}
            )
        elif self._failure and file and not failure:
            workspace.tell("Everything is saved now.")
        self._failure = failure
        state = "Not saved!" if failure else "Saved" if file and file.saved else "Saving…"
        self.saving.setText(
            state if file and (workspace.tracks or file.project.next_id > 1) else ""
        )

    def _next_step(self) -> str:
        window, key = self._window, self._window.commands.key
        workspace, track = window.workspace, window.workspace.track
        if workspace.tool:
            return workspace.tool.hint
        if summary := window.tracking.summary:
            return f"{summary}   ·   Grab a box to correct it; {key('cancel')} stops."
        if not workspace.project:
            return "Open a video, a folder of images or a project."
        if not workspace.video:
            return "The video is missing: use File › Locate the video. You can edit and export."
        if not track:
            return f"Press {key('draw')} and drag a box round an object."
        if workspace.span:
            return (
                f"In this range: {key('accept')} accepts, {key('track')} tracks, "
                f"{key('fill')} fills, {key('outside')} marks outside, "
                f"{key('occluded')} occluded, {key('delete_frames')} deletes."
            )
        if doubt := window.review.current():
            return (
                f"Frames {doubt.first}–{doubt.last} are in doubt ({doubt.reason}). Correct the "
                f"box, or accept with {key('accept')}; {key('next_doubt')} goes on."
            )
        if not track.box_at(workspace.frame):
            return (
                f"{track.name} has no box here: {key('redraw')} draws it, "
                f"{key('draw')} starts a new object."
            )
        if len(track.rows) == len(track.keyframes):
            fill = f", or {key('fill')} to fill between its keyframes" * (len(track.rows) > 1)
            return f"Press Track ({key('track')}) to follow {track.name}{fill}."
        return (
            f"Drag a box to correct it. {key('track')} tracks from here; "
            f"{key('next_doubt')} goes to the worst doubt."
        )
