import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from boxtrail.geometry import Box
from boxtrail.results import no_progress
from boxtrail.trackers import Example, create_tracker
from boxtrail.trackers.mrcnn.heads import Heads
from boxtrail.trackers.mrcnn.pretraining import Pretraining
from boxtrail.trackers.mrcnn.ridge import Ridge, mended, misses
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
from support.stage import walk, walking

RNG = np.random.default_rng(0)
FEATURES = torch.from_numpy(RNG.standard_normal((12, 6 * 6 * 2), np.float32))
LABELS, SHARES = RNG.random(12), RNG.random(12)


def new_heads(**settings):
    return Heads(MrcnnSettings(**settings), 6, 2, torch.float32, np.random.default_rng(1))


def test_the_written_out_gradients_are_autograds():
    heads = new_heads(hidden_layers=2)
    values = [one.clone().requires_grad_() for one in heads.weights + heads.biases]
    x = FEATURES.T
    for layer in range(3):
        x = values[layer] @ (x.relu() if layer else x) + values[3 + layer]
    wanted, shares = (torch.from_numpy(one).float().expand_as(x) for one in (LABELS, SHARES))
    binary_cross_entropy_with_logits(x, wanted, shares, reduction="sum").backward()
    values[0].grad *= heads.weights[0] != 0
    for found, value in zip(heads.gradients(FEATURES, LABELS, SHARES, RNG), values, strict=True):
        torch.testing.assert_close(found, value.grad)


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
def test_a_local_model_sees_only_its_corner_and_a_resting_one_does_not_learn(optimiser):
    heads = new_heads(optimiser=optimiser)
    before = heads.logits(FEATURES)
    heads.descend(heads.gradients(FEATURES, LABELS, SHARES, RNG), np.arange(5) != 3)
    after = heads.logits(FEATURES)
    assert (after != before).any(axis=0).tolist() == [True, True, True, False, True]
    changed = FEATURES.clone()
    changed.view(12, 6, 6, 2)[:, 0, 5] += 1  # top right
    assert np.flatnonzero((heads.logits(changed) != after).any(axis=0)).tolist() == [0, 2]


def test_a_first_batch_gives_the_ridge_solution():
    ridge, x, wanted = Ridge(72, 1, 0.5, torch.float32), FEATURES.numpy(), LABELS[:, None]
    ridge.fit(FEATURES, wanted)
    penalty = 0.5 * np.square(x).sum(axis=1).mean()
    expected = np.linalg.solve(x.T @ x + penalty * np.eye(72), x.T @ wanted)
    np.testing.assert_allclose(ridge(torch.eye(72)), expected, atol=1e-5)


def test_a_miss_is_mended_by_its_move():
    box = Box(10, 20, 30, 70)
    np.testing.assert_allclose(mended(*misses(RNG, box, 8)), [box] * 8, atol=1e-4)


def steps_with(**settings):
    tracker = create_tracker("mrcnn", **settings)
    tracker.explain = True
    tracker.start(walking(0), walk(0))
    return [tracker.step(walking(frame)) for frame in range(1, 6)]


def test_scores_are_equation_13_with_the_weights_shown():
    step = steps_with(local_weight=0.3)[-1]
    weights = [patch.weight for patch in step.patches]
    assert sum(weights) == pytest.approx(0.3)
    np.testing.assert_allclose(step.trace.model_scores @ [0.7, *weights], step.candidates.scores)


def test_deduced_labels_train_the_networks():
    with_graph, without = (steps_with(manifold_weight=weight) for weight in (0.5, 0))
    assert with_graph[0].confidence == without[0].confidence
    assert with_graph[-1].confidence != without[-1].confidence


def test_the_paper_preset_tracks_with_weights_from_pretraining(tmp_path):
    training = Pretraining("table1", MrcnnSettings(), 1, no_progress)
    training.add([Example(0, walking(0), walk(0))])
    training.save(path := tmp_path / "table1.safetensors")
    steps = steps_with(preset="paper", weights=path, hidden_units=16, update_steps=1)
    assert [bool(step.update) for step in steps] == [False, False, True, False, False]
    assert len(steps[-1].candidates.scores) == 400
    assert [patch.weight for patch in steps[-1].patches] == [0.125] * 4
