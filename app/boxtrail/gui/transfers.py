"""Export, import and render: long work in the background, which the user may cancel."""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from boxtrail.errors import BoxtrailError, Cancelled
from boxtrail.gui import dialogs
from boxtrail.gui.workspace import Workspace
from boxtrail.project import edits
from boxtrail.project.document import Project
from boxtrail.project.file import ProjectFile
from boxtrail.results import Overlay, Progress

if TYPE_CHECKING:
    from boxtrail.formats import Imported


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
        from boxtrail.gui.export_dialog import ExportDialog

        workspace, file = self._workspace, self._idle_file()
        dialog = ExportDialog(workspace, file.project.annotations, self._window)
        if not dialog.agreed():
            return
        kind, suffix, options = dialog.choice
        workspace.prefer(export_format=kind.name)
        ending = suffix if suffix == f".{kind.name}" else f"-{kind.name}{suffix}"
        if not (target := self._choose_target(file, f"Export as {kind.title}", ending)):
            return
        annotations = file.project.annotations
        video = workspace.video.fork() if workspace.video and options.images else None

        def work(progress: Progress) -> list[str]:
            with video or nullcontext():
                return export_annotations(annotations, kind.name, target, options, video, progress)

        self._run("Exporting", work, lambda notes: self._report(f"Exported {target.name}.", notes))

    def import_(
        self, source: Path | None = None, format_name: str | None = None, *, folder: bool = False
    ) -> None:
        """Asks for the file or folder unless `source` names it."""
        from boxtrail.formats import UnclearFormat, import_annotations

        project = self._idle_file().project
        footage = project.footage
        if not source:
            source, format_name = self._choose_source(footage.path.parent, folder)
        if not source:
            return

        def fail(error: Exception) -> None:
            choices = {"Choose the format…": lambda: self._import_as(source)}
            self._workspace.complain(error, choices if isinstance(error, UnclearFormat) else {})

        self._run(
            "Importing",
            lambda progress: import_annotations(source, footage, format_name, progress),
            lambda imported: self._add(project, imported, source),
            fail,
        )

    def render(self, still: bool = False) -> None:
        """A stretch of the video, or with `still` the frame on screen as it is overlaid now."""
        from boxtrail.drawing.render import render
        from boxtrail.gui.export_dialog import RenderDialog

        workspace, file = self._workspace, self._idle_file()
        if still:
            frames = range(workspace.frame, workspace.frame + 1)
            overlays = [each for each in Overlay if each in workspace.preferences.overlays]
            target = self._choose_target(file, "Save this frame", f"-{frames[0]}.png")
        elif (dialog := RenderDialog(workspace, self._window)).agreed():
            frames, overlays, suffix = dialog.choice
            target = self._choose_target(file, "Render video", f"-boxes{suffix}")
        else:
            return
        if not (target and workspace.video):
            return
        annotations, video = file.project.annotations, workspace.video.fork()

        def work(progress: Progress) -> list[str]:
            with video:
                workspace.evidence.flush()
                return render(
                    annotations, video, target, frames, overlays, overwrite=True, progress=progress
                )

        self._run("Rendering", work, lambda notes: self._report(f"Saved {target.name}.", notes))

    def cancel(self) -> None:
        self._cancelled = True

    def _idle_file(self) -> ProjectFile:
        if self.activity:
            raise BoxtrailError(f"{self.activity} is still under way; wait for it or cancel it.")
        if self._workspace.file is None:
            raise BoxtrailError("Open a video or a project first.")
        return self._workspace.file

    def _choose_source(self, start: Path, folder: bool) -> tuple[Path | None, str | None]:
        if not folder:
            return dialogs.choose_import(self._window, start, _readable_formats())
        name = QFileDialog.getExistingDirectory(self._window, "Import a folder", str(start))
        return Path(name) if name else None, None

    def _import_as(self, source: Path) -> None:
        names = _readable_formats()
        title, agreed = QInputDialog.getItem(
            self._window, "Import annotations", "The file's format:", list(names), editable=False
        )
        if agreed:
            self.import_(source, names[title])

    def _add(self, project: Project, imported: Imported, source: Path) -> None:
        if self._workspace.project is not project:
            raise BoxtrailError(f"{source.name} was not imported: its project has been closed.")
        project.apply("Import", edits.add_tracks(project, imported.tracks, imported.vocabulary))
        self._workspace.use_tool(None)
        self._report(f"Added {imported.summary} from {source.name}.", imported.notes)

    def _choose_target(self, file: ProjectFile, title: str, ending: str) -> Path | None:
        """Suggests the video's name with this ending, which has no suffix for a folder."""
        video, suffix = file.project.footage.path, Path(ending).suffix
        suggestion = file.path.with_name(video.stem.replace(".", "_") + ending)
        numbered = (suggestion.with_name(f"{suggestion.name}-{number}") for number in count(2))
        if not suffix and suggestion.exists():  # a folder is never replaced
            suggestion = next(path for path in numbered if not path.exists())
        kinds = f"{suffix[1:].upper()} (*{suffix})" if suffix else ""
        target = dialogs.choose_target(self._window, title, suggestion, kinds)
        if target and target.resolve() in (file.path, video.resolve()):
            raise BoxtrailError(f"{target.name} belongs to the open project; choose another name.")
        return target

    def _run[Result](
        self,
        activity: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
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
            lambda error: finish(failed or self._workspace.complain, error),
        )

    def _report(self, text: str, notes: list[str]) -> None:
        self._workspace.tell("\n".join([text, *notes]))


def _readable_formats() -> dict[str, str]:
    """Each one's name, by its title."""
    from boxtrail.formats import FORMATS, READABLE

    return {FORMATS[name].title: name for name in READABLE}
