"""Label propagation over a k-nearest-neighbour graph (eq. 1-6). Labelled nodes come first."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

_WEAKEST_EDGE = 1e-6
"""Keeps an outlier's edges from vanishing, which would make L_uu singular."""
_LEAK = 1e-12
"""Makes a group with no labelled node solvable."""


class Graph(NamedTuple):
    edges: np.ndarray
    """E x 2 node numbers, each pair once."""
    weights: np.ndarray


def build_graph(features: Tensor, k: int) -> Graph:
    """Eq. 2. Its δ is the mean squared distance between neighbours."""
    count = len(features)
    k = min(k, count - 1)
    if not k:
        return Graph(np.zeros((0, 2), int), np.zeros(0))
    features = features - features.mean(0)
    lengths = features.square().sum(1)
    # Each row lacks its own length, which does not change its order.
    partial = torch.addmm(lengths, features, features.T, alpha=-2).fill_diagonal_(torch.inf).numpy()
    nodes = np.arange(count)
    nearest, distances = np.empty((k, count), int), np.empty((k, count))
    for rank in range(k):  # for a small k, several times faster than a partial sort
        nearest[rank] = partial.argmin(axis=1)
        distances[rank] = partial[nodes, nearest[rank]]
        partial[nodes, nearest[rank]] = np.inf
    distances = np.maximum(distances + lengths.numpy(), 0).ravel()
    pairs = np.minimum(nodes, nearest) * count + np.maximum(nodes, nearest)
    pairs, first = np.unique(pairs, return_index=True)
    weights = np.exp(-distances[first] / (distances.mean() + 1e-12))
    return Graph(np.column_stack(np.divmod(pairs, count)), np.maximum(weights, _WEAKEST_EDGE))


def propagate(graph: Graph, labels: np.ndarray, unlabelled: int) -> np.ndarray:
    """Eq. 6: y_u = -L_uu⁻¹ L_ul y_l, and NaN for a node that no path joins to a labelled one."""
    known, count = len(labels), len(labels) + unlabelled
    affinity = np.zeros((count, count))
    one, other = graph.edges.T
    affinity[one, other] = affinity[other, one] = graph.weights
    rows = affinity[known:]
    laplacian = np.diag(rows.sum(axis=1) + _LEAK) - rows[:, known:]
    # Propagating 1 from every labelled node gives 1 wherever they reach, and exactly 0 elsewhere.
    pulls = rows[:, :known] @ np.column_stack([labels, np.ones(known)])
    deduced, reach = torch.linalg.solve(*map(torch.from_numpy, (laplacian, pulls))).numpy().T
    return np.divide(deduced, reach, np.full(unlabelled, np.nan), where=reach > 0.5).clip(0, 1)


def lay_out(features: Tensor) -> np.ndarray:
    """The nodes on (nearly) their two principal axes, by power iteration from a fixed start."""
    centred = features - features.mean(0)
    covariance = centred.T @ centred
    axes = torch.stack([torch.ones(len(covariance)), torch.linspace(-1, 1, len(covariance))], 1)
    for _ in range(3):
        axes = torch.linalg.qr(covariance @ (covariance @ axes)).Q
    return (centred @ axes).numpy()
