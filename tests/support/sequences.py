"""A generated sequence, laid out as OTB does."""

import numpy as np

from boxtrail.media import write_image
from support.stage import walk, walking


def write_sequence(folder, count):
    (folder / "img").mkdir(parents=True)
    for frame in range(count):
        write_image(folder / "img" / f"{frame + 1:04d}.jpg", walking(frame))
    truth = np.array([walk(frame) for frame in range(count)]) + np.array([1, 1, 0, 0])
    np.savetxt(folder / "groundtruth_rect.txt", truth, "%.2f", "\t")
    return folder
