"""Light and dark looks, and small controls that suit them."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

ROOMY_WINDOW = QSize(1366, 800)
CANVAS_COLOUR = "#17191d"
DOUBT_COLOUR = "#e5484d"


_Role = QPalette.ColorRole
# Each role's light colour, then its dark one.
_COLOURS = {
    (_Role.Window,): ("#f2f3f5", "#25282d"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#1c1e22"),
    (_Role.AlternateBase,): ("#e9ebef", "#2b2e34"),
    (_Role.Button,): ("#fafbfc", "#33373e"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1d2025", "#e4e6ea"),
    (_Role.PlaceholderText,): ("#666d78", "#99a0ab"),
    (_Role.Mid,): ("#cfd3da", "#3f444c"),
    (_Role.Highlight, _Role.Accent, _Role.Link): ("#1f6fd0", "#3d8be6"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
}
_DISABLED = ("#a3a9b3", "#666c76")


def apply_theme(theme: str, scale: float = 1.0) -> None:
    system_dark = QGuiApplication.styleHints().colorScheme() != Qt.ColorScheme.Light
    dark = system_dark if theme == "system" else theme == "dark"
    palette = QPalette(QColor(_COLOURS[_Role.Button,][dark]), QColor(_COLOURS[_Role.Window,][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(_DISABLED[dark]))
    QApplication.setPalette(palette)
    # Fusion outlines a check box in a darker window colour, which a dark theme swallows.
    ticks = QPalette(palette)
    if dark:
        ticks.setColor(_Role.Base, QColor("#4a505a"))
    QApplication.setPalette(ticks, "QCheckBox")  # type: ignore[arg-type]
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    font.setPointSizeF(font.pointSizeF() * scale)
    QApplication.setFont(font)


def swatch(colour: str) -> QIcon:
    square = QPixmap(32, 32)
    square.fill(Qt.GlobalColor.transparent)
    with QPainter(square) as painter:
        painter.fillRect(4, 4, 24, 24, QColor(colour))
    swatch = QIcon(square)
    swatch.addPixmap(square, QIcon.Mode.Selected)  # or a selected row would tint it
    return swatch


def literal(text: str) -> str:
    """For menus and buttons, where & would mark a key and a tab would start a column."""
    return text.replace("&", "&&").replace("\t", " ")


def unfocused[Widget: QWidget](widget: Widget, tip: str = "") -> Widget:
    """A control for the mouse, which leaves the keys to the window."""
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setToolTip(tip)
    return widget


def plain_label(text: str = "", parent: QWidget | None = None, *, muted: bool = False) -> QLabel:
    """A label that never reads the user's text as markup."""
    label = QLabel(text, parent, textFormat=Qt.TextFormat.PlainText)
    if muted:
        label.setForegroundRole(_Role.PlaceholderText)
    return label
