"""The inspector's views, given a plain step and no window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from boxtrail.geometry import Box
from boxtrail.gui.inspector.bars import PatchBars
from boxtrail.gui.inspector.graph import GraphView
from boxtrail.gui.inspector.memory import MemoryView
from boxtrail.gui.inspector.particles import ParticleView
from boxtrail.gui.inspector.target import TargetView
from support.evidence import made_up_memory, made_up_step
from support.stage import GROUND


@pytest.fixture
def show(qtbot):
    def shown(view, *step):
        qtbot.addWidget(view)
        view.resize(400, 500)
        with qtbot.waitExposed(view):
            view.show()
        view.show_step(*step)
        view.grab()
        return view

    return shown


def point_at(plot, position):
    QTest.mouseMove(plot.window().windowHandle(), plot.mapTo(plot.window(), position))


def test_the_bars_give_the_terms_of_equation_13(show):
    bars = show(PatchBars(), made_up_step("mrcnn"))
    assert bars.terms[0] == ("global", None, 0.75, pytest.approx(0.5), True)
    assert [term.name for term in bars.terms if not term.active] == ["top right"]
    assert bars.summary == "Eq. 13:  global 0.37 + local 0.44 = 0.81"
    bars.show_step(made_up_step("mdt"), 0.75)
    assert bars.summary == "4 of 5 active; a patch freezes below η = 0.75"


def test_a_node_stands_for_its_own_candidate_or_sample(show):
    step = made_up_step("mrcnn")
    view, count = show(GraphView(), step), len(step.candidates.boxes)
    pointed = []
    view.pointed.connect(pointed.append)
    assert (view.graph.points[:count] == step.trace.layout[-count:]).all()
    for plot, place in ((view.graph, 3), (view.agreement, 8), (view.graph, count - 1)):
        point_at(plot, plot.position_of(place).toPoint())
        assert pointed[-1] == Box.of(step.candidates.boxes[place])
    assert "reaches no label" in view.readout.text
    point_at(view.graph, view.graph.position_of(count + 1).toPoint())
    assert view.readout.text == "A sample of the target, from memory"


def test_the_matrix_has_the_heaviest_particle_on_top(show):
    step = made_up_step("mdt")
    view, heaviest = show(ParticleView(), step), step.trace.particle_weights.argmax()
    assert (view.heat.image[0] == step.trace.confidences[heaviest]).all()
    point_at(view.matrix, view.matrix.position_of(heaviest).toPoint() + QPoint(20, 0))
    assert view.lit == heaviest
    view.point_near(Box.of(step.candidates.boxes[5]).centre)
    assert view.lit == 5


def test_memory_has_the_users_samples_first_and_hard_negatives_apart(show):
    view = show(MemoryView(), made_up_step(memory=made_up_memory(9)))
    cells = list(view.cells(view.rect()))
    assert [sample.frame for _, sample in cells] == [0, 7, 6, 4, 3, 1, 8, 5, 2]
    assert cells[5][0].right() < cells[6][0].left()


@pytest.mark.parametrize("box", [Box(-30, -20, 60, 50), Box(5, 5, 1, 1), Box(0, 100, 320, 2)])
def test_the_target_view_takes_awkward_boxes(show, box):
    step = replace(made_up_step("mdt"), box=box)
    image = show(TargetView(), step, GROUND).grab().toImage()
    assert len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 2
