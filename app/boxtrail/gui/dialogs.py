"""The small questions that the window asks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from boxtrail.project.file import SUFFIX
lazy from boxtrail.media import VIDEO_SUFFIXES


def choose_video(parent: QWidget, start: Path | None, folder: bool = False) -> Path | None:
    if folder:
        name = QFileDialog.getExistingDirectory(parent, "Open a folder of images", str(start or ""))
        return Path(name) if name else None
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in (*VIDEO_SUFFIXES, SUFFIX))
    kinds = f"Videos and projects ({patterns});;All files (*)"
    options = QFileDialog.Option.HideNameFilterDetails
    name, _ = QFileDialog.getOpenFileName(parent, "Open", str(start or ""), kinds, options=options)
    return Path(name) if name else None


def choose_target(parent: QWidget, title: str, suggestion: Path, kinds: str = "") -> Path | None:
    """The dialog itself asks before an existing file is chosen."""
    dialog = QFileDialog(parent, title, str(suggestion), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None


def choose_import(
    parent: QWidget, start: Path, formats: Mapping[str, str]
) -> tuple[Path | None, str | None]:
    """A file, and the name of its format if the user picked one; `formats` is by title."""
    kinds = {"Any format (*)": None} | {f"{title} (*)": name for title, name in formats.items()}
    name, kind = QFileDialog.getOpenFileName(
        parent, "Import annotations", str(start), ";;".join(kinds)
    )
    return Path(name) if name else None, kinds.get(kind)


def show(dialog: QDialog) -> None:
    dialog.exec()
    dialog.deleteLater()


def ask(parent: QWidget, question: str, answers: Sequence[str]) -> str | None:
    """None if the user cancels."""
    box = QMessageBox(QMessageBox.Icon.Warning, "boxtrail", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {
        box.addButton(answer, QMessageBox.ButtonRole.ActionRole): answer for answer in answers
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return next(
        (answer for button, answer in buttons.items() if button is box.clickedButton()), None
    )
