"""How much an import may hold. Each is well above real use; docs/formats.md states them."""

LARGEST_FILE = 1_000_000_000
MOST_LINES = 10_000_000
MOST_BOXES = 5_000_000
MOST_OBJECTS = 100_000
MOST_LOOSE_BOXES_A_FRAME = 2_000
MOST_ATTRIBUTES = 200
LONGEST_TEXT = 10_000
DEEPEST_XML = 50
MOST_FILES = 1_000_000
DEEPEST_FOLDER = 4
HIGHEST_ZIP_RATIO = 200
"""How far a zip's files may expand, once they pass `ZIP_RATIO_APPLIES_FROM` bytes."""
ZIP_RATIO_APPLIES_FROM = 20_000_000
