"""A panel that costs nothing, not even its imports, until it is first shown."""

from functools import partial
from importlib import import_module
from types import ModuleType

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from boxtrail.gui.workspace import Workspace


class LazyPanel(QWidget):
    def __init__(self, workspace: Workspace, module: str, name: str) -> None:
        super().__init__()
        self._workspace, self._module, self._name = workspace, module, name
        self.content: QWidget | None = None
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._asked = False

    def showEvent(self, event: QShowEvent) -> None:
        if not self._asked:
            self._asked = True
            self._workspace.background.run(partial(import_module, self._module), self._build)

    def _build(self, module: ModuleType) -> None:
        self.content = content = getattr(module, self._name)(self._workspace)
        self._layout.addWidget(content)
