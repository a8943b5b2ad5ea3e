"""The queue of doubts: kept up to date in the background, walked with J, settled with Enter."""

from PySide6.QtCore import QObject, QTimer

from boxtrail.assist.doubts import Doubt, DoubtFinder, reviewed_share
from boxtrail.errors import BoxtrailError
from boxtrail.gui.background import Latest
from boxtrail.gui.workspace import Workspace
from boxtrail.project import frame_edits
from boxtrail.project.document import Cause, Event
from boxtrail.project.rows import between, is_protected

AFTER_EDIT_MS = 60
DURING_RUN_MS = 2000


class Review(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.queue: list[Doubt] = []
        """Worst first."""
        self.reviewed = 0.0
        self._visited: Doubt | None = None
        self._finder: DoubtFinder | None = None
        self._search = Latest(workspace.background, workspace.complain)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.refresh)
        workspace.edited.connect(self._refresh_soon)
        workspace.opened.connect(self._reopen)

    @property
    def settled(self) -> bool:
        return not (self._timer.isActive() or self._search.busy)

    def refresh(self) -> None:
        self._timer.stop()
        if project := self._workspace.project:
            tracks = project.annotations.tracks
            finder = self._finder = self._finder or DoubtFinder(project.footage.size)
            self._search.run(
                lambda: (finder.find(tracks), reviewed_share(tracks)),
                lambda found: self._show(*found),
            )

    def go_to_next(self, direction: int) -> None:
        """The next less severe doubt, or the worst if the last one has been dealt with."""
        queue = [doubt for doubt in self.queue if self._still_open(doubt)]
        if not queue:
            self._workspace.tell("No doubts are left.")
            return
        last = self._visited
        if last in queue:
            self.visit(queue[(queue.index(last) + direction) % len(queue)])
        else:
            milder = [doubt for doubt in queue if last and doubt.severity <= last.severity]
            self.visit(
                (milder or queue)[0] if direction > 0 else queue[len(queue) - len(milder) - 1]
            )

    def visit(self, doubt: Doubt) -> None:
        self._visited = doubt
        self._workspace.select(doubt.track)
        self._workspace.go_to(doubt.frame)
        self._workspace.select_span(None)
        self._workspace.doubts_changed.emit()

    def current(self) -> Doubt | None:
        """The selected object's doubt about the frame on screen."""
        workspace = self._workspace
        own = workspace.doubts.get(workspace.selected or 0, ())
        return next(
            (doubt for doubt in own if doubt.first <= workspace.wanted_frame <= doubt.last), None
        )

    def accept(self) -> None:
        """The selected range, else the doubt on screen, else this frame. Again withdraws it."""
        workspace, doubt = self._workspace, self.current()
        if workspace.project and (track := workspace.track):
            frames = workspace.span or (
                (doubt.first, doubt.last) if doubt else (workspace.frame,) * 2
            )
            rows = between(track.rows, *frames)
            if not len(rows):
                raise BoxtrailError(f"{track.name} has nothing here to accept.")
            accepted = not rows["accepted"].all()
            title = "Accept" if accepted else "Withdraw acceptance"
            workspace.project.apply(title, frame_edits.set_accepted(track, *frames, accepted))
            workspace.select_span(None)

    def _still_open(self, doubt: Doubt) -> bool:
        track = self._workspace.tracks.get(doubt.track)
        return track is not None and not is_protected(track.row_at(doubt.frame)).all()

    def _refresh_soon(self, event: Event) -> None:
        if event.cause is not Cause.RUN:
            self._timer.start(AFTER_EDIT_MS)
        elif not self._timer.isActive():
            self._timer.start(DURING_RUN_MS)

    def _reopen(self) -> None:
        self._search.cancel()
        self._visited = self._finder = None
        self._show([], 0.0)
        self.refresh()

    def _show(self, queue: list[Doubt], reviewed: float) -> None:
        self.queue, self.reviewed = queue, reviewed
        by_track: dict[int, list[Doubt]] = {}
        for doubt in queue:
            by_track.setdefault(doubt.track, []).append(doubt)
        self._workspace.doubts = by_track
        self._workspace.doubts_changed.emit()
