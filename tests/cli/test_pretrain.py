import pytest
import torch
from safetensors.torch import load_file

from boxtrail import create_tracker
from boxtrail.cli import main
from boxtrail.geometry import overlap
from boxtrail.results import no_progress
from boxtrail.trackers.mrcnn import pretraining
from boxtrail.trackers.mrcnn.weights import find_weights, read_layers
from support.sequences import write_sequence
from support.stage import walk, walking


@pytest.fixture
def pretrain(tmp_path, monkeypatch):
    monkeypatch.setattr(pretraining, "FRAMES_A_STEP", 1)
    sequence = write_sequence(tmp_path / "Walk", 3)

    def run(*options, name="out.safetensors"):
        return main(["pretrain", str(sequence), "-o", str(tmp_path / name), "--steps=3", *options])

    return run


@pytest.fixture
def interrupted(pretrain, tmp_path, monkeypatch, capsys):
    """The checkpoint of a run that Ctrl+C ended in its third step."""
    loss = pretraining.Pretraining._loss

    def loss_or_interrupt(training, rng):
        if len(training.losses) == 2:
            raise KeyboardInterrupt
        return loss(training, rng)

    with monkeypatch.context() as patch:
        patch.setattr(pretraining, "CHECKPOINT_SECONDS", 0)
        patch.setattr(pretraining.Pretraining, "_loss", loss_or_interrupt)
        assert pretrain() == 130
    assert not (tmp_path / "out.safetensors").exists()
    capsys.readouterr()
    return tmp_path / "out.safetensors.checkpoint"


def last_overlap(tracker):
    tracker.start(walking(0), walk(0))
    return overlap([tracker.step(walking(frame)).box for frame in (1, 2, 3)][-1], walk(3))


def test_every_layer_learns_and_the_tracker_takes_the_file(pretrain, tmp_path):
    assert pretrain() == 0
    before = read_layers("resnet18", find_weights("", no_progress))
    after = read_layers("resnet18", tmp_path / "out.safetensors")
    assert after.keys() == before.keys()
    assert all(0 < (after[name][0] - before[name][0]).abs().max() < 0.01 for name in before)
    assert last_overlap(create_tracker(weights=tmp_path / "out.safetensors")) > 0.7


def test_a_resumed_run_ends_as_an_unbroken_one(pretrain, interrupted, tmp_path, capsys):
    assert pretrain() == 0
    assert "from step 2 of 3" in capsys.readouterr().err
    assert not interrupted.exists()
    assert pretrain(name="unbroken.safetensors") == 0
    resumed, unbroken = (load_file(tmp_path / f"{one}.safetensors") for one in ("out", "unbroken"))
    torch.testing.assert_close(resumed, unbroken, atol=0, rtol=0)


def test_another_runs_checkpoint_is_replaced_only_on_request(pretrain, interrupted, capsys):
    saved = interrupted.read_bytes()
    assert pretrain("--seed=1") == 1
    assert "not from these sources and options" in capsys.readouterr().err
    assert interrupted.read_bytes() == saved
    interrupted.write_bytes(saved[:1000])
    assert pretrain() == 1
    assert pretrain("--overwrite") == 0


def test_mistakes_are_refused_before_any_work(pretrain, tmp_path, capsys):
    (tmp_path / "out.safetensors").write_text("precious")
    assert pretrain() == 1
    assert "already exists" in capsys.readouterr().err
    assert pretrain("--overwrite", name="work.boxtrail") == 1
    assert "must end in .safetensors" in capsys.readouterr().err
