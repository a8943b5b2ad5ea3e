"""Opening and closing videos and projects, and finding a video that has moved."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from boxtrail.errors import BoxtrailError
from boxtrail.footage import Footage, Picture
from boxtrail.gui import dialogs
from boxtrail.gui.background import Latest
from boxtrail.gui.workspace import Workspace
from boxtrail.project import database, places
from boxtrail.project.file import SUFFIX, ProjectFile, check_footage, is_project, same_shape

if TYPE_CHECKING:
    from boxtrail.media import Video


class _Found(NamedTuple):
    video: Video
    picture: Picture


def _find_video(path: Path) -> _Found:
    # PyAV, and OpenCV for the canvas, load here: off the GUI thread.
    from boxtrail.media import open_video

    import_module("cv2")
    video = open_video(path)
    return _Found(video, video[0])


class Files(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(workspace)
        self._workspace, self._window = workspace, window
        self._opener = Latest(workspace.background, self._fail)
        self.activity = ""

    def choose(self, folder: bool = False) -> None:
        recent = self._workspace.preferences.recent
        if path := dialogs.choose_video(
            self._window, Path(recent[0]).parent if recent else None, folder
        ):
            self.open(path)

    def open(self, path: Path, project: Path | None = None) -> None:
        """A video, a folder of images or a project. What is open stays so until this one can be."""
        self._opener.cancel()
        self._busy(f"Opening {path.name}…")
        if is_project(path):
            self._opener.run(
                lambda: database.read_footage(path), lambda f: self._open_project(path, f)
            )
        else:
            self._opener.run(lambda: _find_video(path), lambda found: self._preview(found, project))

    def close(self) -> bool:
        """False if work is unsaved and the user chose to stay."""
        workspace = self._workspace
        file, video = workspace.file, workspace.video
        if file and not self._rescued(file):
            return False
        self._opener.cancel()
        self._busy("")
        workspace.open(None, None, None)
        workspace.noticed.emit(None)
        if file:
            file.release()
        if video:
            workspace.background.run(video.close)
        return True

    def save_copy(self, wait: bool = False) -> bool:
        """In the background, unless the caller must `wait` to know that the work is safe."""
        project = self._workspace.project
        if project is None:
            return False
        suggestion = Path.home() / f"{project.footage.path.stem} copy{SUFFIX}"
        path = dialogs.choose_target(
            self._window, "Save a copy", suggestion, f"Projects (*{SUFFIX})"
        )
        if path is None:
            return False
        if self._workspace.file and path.resolve() == self._workspace.file.path:
            raise BoxtrailError(
                "That is the open project itself; choose another name for the copy."
            )
        contents = project.contents

        def write() -> None:
            with ProjectFile.locked(path):
                database.create(path, contents, overwrite=True)

        if wait:
            write()
        else:
            workspace = self._workspace
            workspace.background.run(write, lambda _: workspace.tell(f"Saved a copy as {path}."))
        return True

    def relink(self, path: Path | None = None) -> None:
        """Give the open project its video."""
        file = self._workspace.file
        if file and not path:
            footage = file.project.footage
            path = dialogs.choose_video(self._window, file.path.parent, folder=bool(footage.names))
        if file and path:
            self._busy(f"Opening {path.name}…")
            self._opener.run(
                lambda: _indexed(_find_video(path)), lambda found: self._link(file, found)
            )

    def _rescued(self, file: ProjectFile) -> bool:
        try:
            file.flush()
        except BoxtrailError as error:
            answer = dialogs.ask(
                self._window,
                f"{error}\n\nYour latest edits are not on disk.",
                ("Save a copy…", "Discard them"),
            )
            return answer == "Discard them" or (answer is not None and self.save_copy(wait=True))
        return True

    def _preview(self, found: _Found, project: Path | None) -> None:
        """The first picture shows while the video is indexed."""
        if not self.close():
            found.video.close()
            return
        self._workspace.open(None, *found)
        self._busy(f"Indexing {found.video.path.name}…")

        def open_file() -> ProjectFile:
            footage = found.video.footage
            return places.open_for_editing(project or places.project_path(footage), footage)

        self._hold(open_file, lambda file: self._link(file, found))

    def _open_project(self, path: Path, footage: Footage) -> None:
        def show(file: ProjectFile) -> None:
            self._workspace.open(file, None, None)
            self._workspace.preferences.remember(path)
            self.relink(footage.path)

        if self.close():
            self._busy(f"Opening {path.name}…")
            self._hold(lambda: places.open_for_editing(path, footage), show)

    def _hold(
        self, open_file: Callable[[], ProjectFile], show: Callable[[ProjectFile], None]
    ) -> None:
        self._opener.run(open_file, show, unwanted=ProjectFile.release)

    def _link(self, file: ProjectFile, found: _Found, trusted: bool = False) -> None:
        workspace, project, footage = self._workspace, file.project, found.video.footage
        self._busy("")
        if not trusted:
            try:
                check_footage(project.footage, footage)
            except BoxtrailError as error:
                self._question(file, found, error)
                return
        if trusted or footage.path.resolve() != project.footage.path.resolve():
            project.relink(footage)
        earlier = workspace.video
        workspace.noticed.emit(None)
        workspace.open(file, *found)
        if earlier and earlier is not found.video:
            earlier.close()
        usual = file.path == places.project_path(footage)
        workspace.preferences.remember(footage.path if usual else file.path)
        if found.video.notice:
            workspace.tell(found.video.notice)
        elif file.path.is_relative_to(places.spare_folder()):
            workspace.tell(f"That folder is read-only, so your work is kept in {file.path}.")

    def _question(self, file: ProjectFile, found: _Found, error: BoxtrailError) -> None:
        """The project opens without the picture: boxes on the wrong video would mislead."""
        footage = found.video.footage
        if self._workspace.file is not file:
            self._workspace.open(file, None, None)
        found.video.close()

        def trust() -> None:
            self._opener.run(
                lambda: _indexed(_find_video(footage.path)),
                lambda again: self._link(file, again, True),
            )

        choices: dict[str, Callable[[], object]] = {"Locate video…": self.relink}
        if same_shape(file.project.footage, footage):
            choices["Use it anyway"] = trust
        choices["New project"] = lambda: self.open(footage.path, places.second_path(footage))
        self._workspace.complain(error, choices)

    def _fail(self, error: Exception) -> None:
        workspace = self._workspace
        if workspace.video and not workspace.file:
            self.close()
        self._busy("")
        unlinked = workspace.file and not workspace.video
        workspace.complain(error, {"Locate video…": self.relink} if unlinked else {})

    def _busy(self, activity: str) -> None:
        self.activity = activity
        self.changed.emit()


def _indexed(found: _Found) -> _Found:
    len(found.video)
    return found
