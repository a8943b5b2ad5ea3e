"""Export, import and render: long work in the background, which the user may cancel."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from boxtrail.errors import BoxtrailError, Cancelled
from boxtrail.gui import dialogs
from boxtrail.gui.workspace import Workspace
from boxtrail.project import edits
from boxtrail.results import Overlay, Progress

Result = TypeVar("Result")


class Transfers(QObject):
    """Formats and encoders are imported on first use, to keep them out of the start-up."""

    changed = Signal()

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(workspace)
        self._workspace, self._window = workspace, window
        self._cancelled = False
        self.activity = ""
        self.share = 0.0
        """How much of the activity is done."""

    def export(self) -> None:
        from boxtrail.formats import export_annotations
        from boxtrail.gui.export_dialog import ask_export

        workspace = self._workspace
        if not workspace.project or not (choice := ask_export(workspace, self._window)):
            return
        kind, options = choice
        suffix = ".zip" if options.images and kind.suffix else kind.suffix
        ending = suffix if kind.name == "csv" else f"-{kind.name}{suffix}"
        if target := self._choose_target(f"Export as {kind.title}", ending):
            annotations, video = (
                workspace.project.annotations,
                workspace.video and workspace.video.fork(),
            )

            def work(progress: Progress) -> list[str]:
                try:
                    return export_annotations(
                        annotations, kind.name, target, options, video, progress
                    )
                finally:
                    if video:
                        video.close()

            self._run(
                "Exporting", work, lambda notes: self._report(f"Exported {target.name}.", notes)
            )

    def import_(self, source: Path | None = None, format_name: str | None = None) -> None:
        from boxtrail.formats import FORMATS, Imported, import_annotations

        workspace, project = self._workspace, self._workspace.project
        if project and not source:
            kinds = {kind.title: name for name, kind in FORMATS.items() if kind.readable}
            source, format_name = dialogs.choose_import(
                self._window, project.footage.path.parent, kinds
            )
        if not (project and source):
            return

        def add(imported: Imported) -> None:
            if workspace.project is project:
                project.apply(
                    "Import", edits.add_tracks(project, imported.tracks, imported.vocabulary)
                )
                workspace.use_tool(None)
                count = len(imported.tracks)
                self._report(
                    f"Imported {count:,} object{'s' * (count != 1)} from {source.name}.",
                    imported.notes,
                )

        self._run(
            "Importing",
            lambda progress: import_annotations(source, project.footage, format_name, progress),
            add,
        )

    def render(self, still: bool = False) -> None:
        """The selected range, the whole video or the frame on screen, with the overlays now on."""
        from boxtrail.drawing.render import render

        workspace = self._workspace
        first, last = (
            (workspace.frame,) * 2 if still else workspace.span or (0, workspace.length - 1)
        )
        if still:
            target = self._choose_target("Save this frame", f"-{first}.png", "PNG (*.png)")
        else:
            target = self._choose_target("Render video", "-boxes.mp4", "MP4 or GIF (*.mp4 *.gif)")
        if not (target and workspace.project and workspace.video):
            return
        annotations, video = workspace.project.annotations, workspace.video.fork(64 << 20)
        overlays = [overlay for overlay in Overlay if overlay in workspace.preferences.overlays]

        def work(progress: Progress) -> list[str]:
            workspace.evidence.flush()
            with video:
                frames = range(first, last + 1)
                return render(
                    annotations, video, target, frames, overlays, overwrite=True, progress=progress
                )

        self._run("Rendering", work, lambda notes: self._report(f"Saved {target.name}.", notes))

    def cancel(self) -> None:
        self._cancelled = True

    def _choose_target(self, title: str, ending: str, kinds: str = "") -> Path | None:
        file = self._workspace.file
        if file is None:
            return None
        video = file.project.footage.path
        target = dialogs.choose_target(
            self._window, title, file.path.with_name(video.stem + ending), kinds
        )
        if target and target.resolve() in (file.path, video.resolve()):
            raise BoxtrailError(f"{target.name} belongs to the open project; choose another name.")
        return target

    def _run(
        self, activity: str, work: Callable[[Progress], Result], done: Callable[[Result], None]
    ) -> None:
        if self.activity:
            raise BoxtrailError(f"{self.activity} is still under way; wait for it or cancel it.")

        def progress(finished: int, total: int) -> None:
            if self._cancelled:
                raise Cancelled(f"{activity} was cancelled.")
            share = round(finished / max(total, 1), 2)
            if share != self.share:
                self.share = share
                self._workspace.background.post(self.changed.emit)

        def finish(call: Callable[..., None], value: object) -> None:
            self.activity = ""
            self.changed.emit()
            call(value)

        self.activity, self.share, self._cancelled = activity, 0.0, False
        self.changed.emit()
        self._workspace.background.run(
            lambda: work(progress),
            lambda result: finish(done, result),
            lambda error: finish(self._workspace.complain, error),
        )

    def _report(self, text: str, notes: list[str]) -> None:
        self._workspace.tell(" ".join([text, *notes]))
