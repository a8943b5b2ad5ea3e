"""Part of the inspector."""

from PySide6.QtWidgets import QWidget

from boxtrail.gui.workspace import Workspace


class Inspector(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
