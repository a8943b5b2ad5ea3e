"""Material Design icons in the current theme's colours.

Their font comes with QtAwesome, which is not imported: that would add a third to start-up.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

_SIDE = 64


def icon(name: str, muted: bool = False) -> QIcon:
    palette, (font, codes), drawn = QApplication.palette(), _font(), QIcon()
    colours = {
        QIcon.Mode.Normal: (palette.placeholderText() if muted else palette.text()).color(),
        QIcon.Mode.Disabled: palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text),
        QIcon.Mode.Selected: palette.highlightedText().color(),
    }
    for mode, colour in colours.items():
        square = QPixmap(_SIDE, _SIDE)
        square.fill(Qt.GlobalColor.transparent)
        with QPainter(square) as painter:
            painter.setFont(font)
            painter.setPen(colour)
            painter.drawText(square.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
        drawn.addPixmap(square, mode)
    return drawn


@cache
def _font() -> tuple[QFont, dict[str, str]]:
    spec = find_spec("qtawesome")
    assert spec and spec.submodule_search_locations
    folder = Path(*spec.submodule_search_locations, "fonts")
    (glyphs,), (names,) = (folder.glob(f"materialdesignicons6*.{end}") for end in ("ttf", "json"))
    loaded = QFontDatabase.addApplicationFontFromData(glyphs.read_bytes())
    font = QFont(QFontDatabase.applicationFontFamilies(loaded))
    font.setPixelSize(_SIDE * 7 // 8)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font, json.loads(names.read_bytes())
