"""The figures of the walk-through."""

from dataclasses import replace

import numpy as np
import pytest

from boxtrail.results import GraphTrace
from boxtrail.teaching.spreading import spread
from boxtrail.teaching.stages import STAGES
from support.evidence import made_up_step


def test_labels_spread_an_edge_a_round_and_tend_to_equation_6():
    # Target - 2 - 3 - 4 - background, and an island of 5 and 6.
    edges = np.array([(0, 2), (2, 3), (3, 4), (1, 4), (5, 6)])
    weights = np.array([1, 0.5, 0.5, 0.25, 1])
    trace = GraphTrace(np.array([1, 0]), edges, weights, np.zeros((7, 2)), np.zeros((5, 5)))
    assert np.isnan(spread(trace, 0)).all()
    assert spread(trace, 1) == pytest.approx([1, np.nan, 0, np.nan, np.nan], nan_ok=True)
    # As along resistors of 1, 2, 2 and 4 ohms.
    assert spread(trace, 200) == pytest.approx([8 / 9, 6 / 9, 4 / 9, np.nan, np.nan], nan_ok=True)


def test_the_figures_are_the_steps_own():
    step = made_up_step("mrcnn")
    targets = (step.candidates.deduced_labels > 0.5).sum()
    assert STAGES["mrcnn"]["propagate"].figures(step) == (
        "10 labelled samples and 200 edges. "
        f"Candidates: {targets} target, {59 - targets} background, 1 unreached."
    )
    no_graph = replace(step.candidates, deduced_labels=np.full(60, np.nan))
    assert "No candidate" in STAGES["mrcnn"]["update"].figures(replace(step, candidates=no_graph))

    step = made_up_step("mdt")
    assert STAGES["mdt"]["weigh"].figures(step) == (
        "4 of 5 patches are active. Weights: 0.30, 0.00, 0.20, 0.25, 0.25."
    )
    trace = replace(step.trace, particle_weights=np.r_[0.05, 0.6, 0.35, np.zeros(57)])
    assert STAGES["mdt"]["estimate"].figures(replace(step, trace=trace)).startswith("2 of 60 ")
