"""What the inspector is looking at, and where that came from."""

from dataclasses import dataclass, field

import numpy as np

from boxtrail.footage import Picture
from boxtrail.gui.inspector.bars import figures_of
from boxtrail.gui.inspector.trials import Trials
from boxtrail.gui.workspace import Workspace
from boxtrail.project.changes import Run
from boxtrail.project.rows import NO_ROWS, is_keyframe
from boxtrail.results import Step
from boxtrail.trackers import TITLES


@dataclass(frozen=True)
class Subject:
    tracker: str
    title: str = "Inspector"
    status: str = ""
    trial: str = ""
    """Names the sandbox that the step came from, if it is not the tracker's own."""
    step: Step | None = None
    picture: Picture | None = None
    run: Run | None = None
    figures: np.ndarray = field(default_factory=lambda: NO_ROWS["figures"])
    uncovered: Step | None = None
    """In an occluder trial, the step without the card."""
    absence: str = ""
    """Why there is no step."""
    can_rerun: bool = False


def subject_of(workspace: Workspace, trials: Trials) -> Subject:
    track, project, frame = workspace.track, workspace.project, workspace.frame
    if track is None or project is None:
        advice = "Draw a box and track it, to see here why the tracker does what it does."
        return Subject(workspace.preferences.tracker, absence=advice)
    row = track.row_at(frame)
    run = project.runs.get(abs(track.run_at(frame)))
    step, picture, trial = workspace.step if run else None, workspace.picture, ""
    if trials.occluder:
        run, trial = trials.run, "Occluder trial"
        picture, step = trials.covered or (None, None)
    elif run and step is None and frame in trials.rerun_steps and run == trials.run:
        step, trial = trials.rerun_steps[frame], "Re-run"
    tracker, title = run.tracker if run else track.tracker, f"{track.name}, frame {frame}"
    if step:
        status = f"{TITLES[tracker]}: {step.status}, {step.confidence:.2f}"
        if not trials.occluder and is_keyframe(row).any():
            status += ", before your box"
        figures = figures_of(step)
        uncovered = trials.occlusion.uncovered if trials.occlusion else None
        return Subject(tracker, title, status, trial, step, picture, run, figures, uncovered)
    busy = trials.preparing or trials.occluder is not None
    if busy:
        absence = "Getting a tracker ready…" if trial else "Tracking this frame again…"
    elif run:
        absence = "This frame's evidence is no longer in the cache."
    elif is_keyframe(row).any():
        absence = "You drew this box. Go to a tracked frame to see a tracker at work."
    else:
        absence = "No tracker has seen this object on this frame."
    return Subject(
        tracker,
        title,
        TITLES.get(tracker, tracker),
        trial,
        run=run,
        figures=(NO_ROWS if trial else row)["figures"],
        absence=absence,
        can_rerun=bool(run and workspace.video and not busy),
    )
