# PyInstaller's recipe for the one-folder build. bundle.py runs it where boxtrail is installed.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

here = Path(SPECPATH)

icon = str(Path(workpath) / "boxtrail.ico")
drawing = QImageReader(str(here.parent / "resources" / "boxtrail.svg"))
drawing.setScaledSize(QSize(256, 256))
drawing.read().save(icon)

analysis = Analysis(
    [here / "launcher.py"],
    # Commands, trackers and panels are loaded by name, which the analysis cannot see.
    hiddenimports=collect_submodules("boxtrail", on_error="raise"),
    # The packages' metadata holds their licence texts.
    datas=collect_data_files("boxtrail")
    + collect_data_files("qtawesome", includes=["fonts/materialdesignicons6*"])
    + copy_metadata("boxtrail", recursive=True),
    excludes=["tkinter"],
)
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    name="boxtrail",
    exclude_binaries=True,
    upx=False,
    # One program is both the window and the command line; a double click shows no console.
    **({"icon": icon, "hide_console": "hide-early"} if sys.platform == "win32" else {}),
)
COLLECT(program, analysis.binaries, analysis.datas, name="boxtrail", upx=False)
