"""MDT's settings. The `paper` values switch off all that boxtrail adds to the method."""

from dataclasses import dataclass

from boxtrail.trackers.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class MdtSettings(Settings):
    particles: int = setting(
        1000, "Particles (N)", "Boxes tried on each frame.", limits=(50, 5000), paper=1000
    )
    freeze_below: float = setting(
        0.75,
        "Freezing threshold (η)",
        "A patch less confident than this is frozen: it has no weight and is not trained.",
        limits=(0.0, 0.99),
        paper=0.75,
    )
    global_update_below: float = setting(
        0.6,
        "Global update threshold (ξ)",
        "When a smaller share of the five patches is active, all of them learn the target anew.",
        limits=(0.0, 1.0),
        paper=0.6,
    )
    weight_rate: float = setting(
        0.3,
        "Weight rate (α)",
        "How quickly the patches' weights follow their fitness.",
        limits=(0.01, 1.0),
    )
    update_interval: int = setting(
        6, "Update interval", "Frames between updates of the active networks.", limits=(1, 100)
    )
    pretraining_steps: int = setting(
        20,
        "Pre-training steps",
        "Mini-batches in which each layer learns to undo noise, before any labels are used.",
        limits=(0, 500),
    )
    spread: float = setting(
        0.13,
        "Spread of particles",
        "How far particles stray from the predicted place, as a share of the target's size.",
        limits=(0.02, 0.5),
    )
    guard_updates: bool = setting(
        True,
        "Guard the updates",
        "Leave out patches that look covered, so that the cover is not learnt.",
        paper=False,
    )
    notice_cover: bool = setting(
        True,
        "Notice a cover",
        "Lower the confidence of a patch that no longer looks as it has.",
        paper=False,
    )
    optical_flow: bool = setting(
        True,
        "Measure the motion",
        "Predict the next box from optical flow, not from its last velocity alone.",
        paper=False,
    )
    centring: bool = setting(
        True,
        "Centre on the target",
        "Draw the box towards the target's colours or, in grey footage, its lasting detail.",
        paper=False,
    )
    aligning: bool = setting(
        True,
        "Align with your boxes",
        "While the target still looks as it did in a box of yours, fit the box to that one.",
        paper=False,
    )
    size_filter: bool = setting(
        True,
        "Measure the size",
        "Take most of the box's size from a slowly learnt filter, not from the particles.",
        paper=False,
    )
    two_rounds: bool = setting(
        True,
        "Search in two rounds",
        "Draw some of the particles round the best of the others.",
        paper=False,
    )
    shared_scores: bool = setting(
        True,
        "Share scores",
        "Particles that nearly coincide are scored once, which is several times faster.",
        paper=False,
    )
    rich_input: bool = setting(
        True,
        "Colour and outline",
        "Even out contrast, and show the networks coarse colour and a margin round the box.",
        paper=False,
    )
    search_when_lost: bool = setting(
        True,
        "Search when lost",
        "Look for a lost target in the whole picture.",
        paper=False,
    )
    hold_still: bool = setting(
        True, "Hold still", "Give an object that has not moved the same box.", paper=False
    )
    precision: str = setting(
        "auto",
        "Precision",
        "Automatic is bfloat16 on a processor that has it natively, else float32.",
        choices=("auto", "bfloat16", "float32"),
    )


SETTINGS = MdtSettings
