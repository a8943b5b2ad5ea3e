"""The axis of frames that the timeline and the patch history share."""

from PySide6.QtWidgets import QWidget

from boxtrail.gui.workspace import Workspace

GUTTER = 150
RIGHT_MARGIN = 16


class TimeAxis(QWidget):
    """Frame N spans N to N + 1, so its middle is at N + 0.5."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    @property
    def _width(self) -> int:
        return max(self.width() - GUTTER - RIGHT_MARGIN, 1)

    def _x_of(self, frame: float) -> float:
        left, right = self._workspace.timeline
        return GUTTER + (frame - left) / (right - left) * self._width

    def _frame_at(self, x: float) -> float:
        left, right = self._workspace.timeline
        return left + (x - GUTTER) / self._width * (right - left)

    def _scrub_to(self, x: float) -> None:
        within = min(max(x, GUTTER), GUTTER + self._width - 0.01)
        self._workspace.go_to(int(self._frame_at(within)))
