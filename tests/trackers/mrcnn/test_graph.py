import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from boxtrail.trackers.mrcnn.graph import Graph, build_graph, propagate


def points(seed, count=40):
    return np.random.default_rng(seed).standard_normal((count, 6)).astype(np.float32)


def matrix_of(graph, count):
    weights = np.zeros((count, count))
    weights[tuple(graph.edges.T)] = graph.weights
    return weights + weights.T


@given(st.integers(0, 999), st.integers(1, 8))
def test_edges_join_nearest_neighbours_by_the_heat_kernel(seed, k):
    nodes = points(seed)
    squares = cdist(nodes, nodes, "sqeuclidean")
    nearest = squares.argsort(axis=1)[:, 1 : k + 1]
    joined = np.zeros(squares.shape, bool)
    np.put_along_axis(joined, nearest, True, axis=1)
    expected = np.exp(-squares / squares[joined].mean()) * (joined | joined.T)
    found = matrix_of(build_graph(torch.from_numpy(nodes), k), len(nodes))
    np.testing.assert_allclose(found, expected, atol=1e-4)


@given(st.integers(0, 999))
def test_each_deduced_label_is_the_weighted_mean_of_its_neighbours(seed):
    graph, labels = build_graph(torch.from_numpy(points(seed)), 5), np.arange(10) % 2.0
    values, weights = np.r_[labels, propagate(graph, labels, 30)], matrix_of(graph, 40)
    np.testing.assert_allclose(values[10:], (weights @ values / weights.sum(1))[10:], atol=1e-6)


def test_a_chain_divides_the_label_as_resistors_divide_a_voltage():
    chain = Graph(np.array([(0, 2), (2, 3), (1, 3)]), np.array([1, 0.5, 0.25]))
    assert propagate(chain, np.array([1.0, 0.0]), 2) == pytest.approx([6 / 7, 4 / 7])


def test_a_group_that_reaches_no_labelled_sample_has_no_label():
    graph = Graph(np.array([(0, 2), (3, 4)]), np.array([1e-6, 1.0]))
    deduced = propagate(graph, np.array([1.0, 0.0]), 4)
    np.testing.assert_allclose(deduced, [1, np.nan, np.nan, np.nan])


def test_without_neighbours_nothing_is_deduced():
    graph = build_graph(torch.from_numpy(points(0)), 0)
    assert np.isnan(propagate(graph, np.ones(10), 30)).all()
