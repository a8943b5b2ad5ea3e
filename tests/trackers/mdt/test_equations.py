import numpy as np
import pytest
import torch

from boxtrail.geometry import Box
from boxtrail.trackers.mdt import weights
from boxtrail.trackers.mdt.networks import Networks
from boxtrail.trackers.mdt.particles import resampled
from boxtrail.trackers.mdt.patches import View, patch_boxes
from support.stage import GROUND

ACTIVE = np.array([True, True, False, True, True])
BOX = Box(100, 80, 64, 64)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def patches(rng):
    boxes = BOX + rng.uniform(-40, 40, (64, 4)) * (1, 1, 0, 0)
    return View(GROUND, BOX, None).read(boxes)


@pytest.fixture
def networks(rng):
    return Networks(256, torch.float32, rng)


def test_weights_are_squared_confidences_normalised():
    found = weights.confidence_weights(np.array([1, 0.8, 0.5, 0.8, 1]), ACTIVE)
    assert found == pytest.approx(np.array([1, 0.64, 0, 0.64, 1]) / 3.28)


def test_fitness_is_equation_11(rng):
    matrix, distances, old = rng.random((30, 5)), rng.random(30), rng.random(5)
    expected = [
        distances.mean() / np.average(distances, weights=matrix[:, j]) * old[j] for j in range(5)
    ]
    assert weights.fitness(matrix, distances, old) == pytest.approx(expected)


def test_smoothing_is_equation_12_shared_among_the_active():
    found = weights.smoothed(np.full(5, 0.2), np.array([4, 2, 9, 1, 1]), ACTIVE, 0.5)
    assert found == pytest.approx(np.array([0.35, 0.225, 0, 0.1625, 0.1625]) / 0.9)


def test_resampling_copies_each_particle_in_proportion_to_its_weight(rng):
    shares = rng.dirichlet(np.ones(20))
    assert np.abs(np.bincount(resampled(rng, shares, 1000), minlength=20) - 1000 * shares).max() < 1


def test_each_patch_is_read_from_its_own_part_of_the_box():
    for index, part in enumerate(patch_boxes(BOX)):
        picture = np.zeros_like(GROUND)
        left, top, right, bottom = map(int, part.corners)
        picture[top:bottom, left:right] = 255
        brightness = View(picture, BOX, None).read(np.array([BOX])).mean(axis=(1, 2))
        assert brightness.argmax() == index and brightness.max() > 230


def test_the_batched_networks_are_five_separate_stacks(networks, patches):
    assert [one.values[0].shape[2] for one in networks.encoders] == [512, 256, 128, 64]
    for index, found in enumerate(networks.logits(patches).T):
        values = patches[index] / 128 - 1
        for layer in networks.encoders:
            weight, bias = (one[index].numpy() for one in layer.values)
            values = 1 / (1 + np.exp(-4 * (values @ weight + bias))) - 0.5
        weight, bias = (one[index].numpy() for one in networks.classifier.values)
        np.testing.assert_allclose(found, 4 * (values @ weight + bias)[:, 0] - 1, atol=1e-3)


def test_pretraining_learns_to_rebuild_patches(networks, patches, rng):
    networks.pretrain(patches, 40, rng)
    error = np.abs(networks.reconstruct(patches) - patches.astype(float)).mean()
    assert error < 0.8 * np.abs(patches - patches.mean()).mean()


def test_training_leaves_a_frozen_network_alone(networks, patches, rng):
    def values():
        layers = [*networks.encoders, networks.classifier]
        return torch.cat([one.flatten(1) for layer in layers for one in layer.values], dim=1)

    labels, shares = rng.random((2, 5, 64), np.float32)
    networks.train(patches, labels, shares, np.ones(5))
    before = values()
    networks.train(patches, labels, shares, ACTIVE * 1.0)
    assert (values() != before).any(dim=1).tolist() == ACTIVE.tolist()
