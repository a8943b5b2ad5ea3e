"""A very short lesson, as a teacher might write it."""

LESSON = """
title = "Q&A <b>1</b>"

[scene]
landscape = "snow"
frames = 9

[[scene.thing]]
kind = "robot"
path = [{ frame = 0, x = -0.3 }, { frame = 8, x = 0.1 }]

[[scene.thing]]
kind = "rock"
path = { x = 0.7, z = 6.5 }

[[run]]
tracker = "mrcnn"
settings = { neighbours = 4 }

[[run]]
name = "Helped"
tracker = "mdt"
corrections = 5

[[page]]
title = "First"
text = "1 < 2 & <i>so on</i>"
overlays = ["labels", "box"]
view = "search"
try = "neighbours"

[[page]]
title = "Both"
runs = ["MR-CNN", "Helped"]
frames = [2, 6]
view = "memory"
"""


def write_lesson(folder, text=LESSON):
    path = folder / "mine.toml"
    path.write_text(text, encoding="utf-8")
    return path


def share_scenes(monkeypatch, tmp_path_factory):
    """Tests then make each scene once between them."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "scenes"))
