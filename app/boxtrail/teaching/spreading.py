"""MR-CNN's eq. 6 in slow motion."""

import numpy as np

from boxtrail.results import GraphTrace


def spread(trace: GraphTrace, rounds: int) -> np.ndarray:
    """The candidates' labels, NaN where none has arrived yet.

    In each round a candidate takes the weighted mean of those neighbours that have a label. This
    is Jacobi's method, so it tends to the solution that the tracker finds directly.
    """
    known, count = len(trace.labels), len(trace.layout)
    one, other = np.concatenate([trace.edges, trace.edges[:, ::-1]]).T
    labels = np.r_[trace.labels, np.full(count - known, np.nan)]
    for _ in range(rounds):
        weights = np.tile(trace.edge_weights, 2) * ~np.isnan(labels[other])
        pulls = np.bincount(one, weights * np.nan_to_num(labels[other]), count)
        with np.errstate(invalid="ignore"):
            labels[known:] = (pulls / np.bincount(one, weights, count))[known:]
    return labels[known:]
