"""MR-CNN's settings. The `paper` values switch off all that boxtrail adds to the method."""

from dataclasses import dataclass

from boxtrail.trackers.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class MrcnnSettings(Settings):
    particles: int = setting(
        128, "Candidates (u)", "Boxes tried on each frame.", limits=(32, 2000), paper=400
    )
    neighbours: int = setting(
        5,
        "Graph neighbours (k)",
        "Each sample is joined to this many that look most like it. 0 removes the graph.",
        limits=(0, 30),
        paper=5,
    )
    manifold_weight: float = setting(
        0.1,
        "Weight of deduced labels (λ)",
        "The share of the loss that comes from candidates, labelled through the graph.",
        limits=(0.0, 0.9),
    )
    soft_labels: bool = setting(
        True,
        "Soft deduced labels",
        "Train on deduced labels as they are, not rounded to 0 or 1.",
        paper=False,
    )
    local_weight: float = setting(
        0.5,
        "Weight of local models (γ)",
        "The share of a candidate's score that comes from its four patches.",
        limits=(0.0, 1.0),
        paper=0.5,
    )
    adaptive_patches: bool = setting(
        True,
        "Rest covered patches",
        "Share γ out by each patch's recent confidence, and stop training a covered one.",
        paper=False,
    )
    update_interval: int = setting(
        3, "Update interval", "Frames between updates of the networks.", limits=(1, 100), paper=3
    )
    sample_interval: int = setting(
        3, "Sample interval", "Frames between collections of samples.", limits=(1, 100), paper=1
    )
    update_steps: int = setting(
        2, "Steps an update", "Mini-batches in each update.", limits=(1, 100), paper=10
    )
    update_first: bool = setting(
        False,
        "Update before choosing",
        "Train on a frame's candidates before scoring them, not after the box is chosen.",
        paper=True,
    )
    positives: int = setting(
        12, "Positives a frame", "Samples of the target kept.", limits=(4, 200), paper=50
    )
    negatives: int = setting(
        36, "Negatives a frame", "Samples of the background kept.", limits=(8, 1000), paper=250
    )
    hidden_units: int = setting(
        16, "Hidden units", "The width of each network's layers.", limits=(4, 1024), paper=512
    )
    hidden_layers: int = setting(
        1, "Hidden layers", "Fully connected layers before the output.", limits=(1, 3), paper=2
    )
    dropout: float = setting(
        0.0,
        "Dropout",
        "The share of hidden units left out of each training step.",
        limits=(0.0, 0.9),
        paper=0.5,
    )
    optimiser: str = setting(
        "adam", "Optimiser", "How gradients become steps.", choices=("adam", "sgd"), paper="sgd"
    )
    learning_rate: float = setting(
        0.001, "Learning rate", "The size of a training step.", limits=(1e-6, 1.0)
    )
    box_regression: str = setting(
        "continual",
        "Box regression",
        "Fit the box's edges by ridge regression, learnt continually or from your boxes only.",
        choices=("continual", "manual", "off"),
        paper="manual",
    )
    ranker: bool = setting(
        True,
        "Rank by fit",
        "Join a ridge regression of how well a box fits to the global model's score.",
        paper=False,
    )
    centring: bool = setting(
        True,
        "Centre on the target",
        "Draw the box towards the points that look like the target, wherever in it they lie.",
        paper=False,
    )
    aligning: bool = setting(
        True,
        "Align with your boxes",
        "While the target still looks as it did in a box of yours, fit the box to that one.",
        paper=False,
    )
    finishing: bool = setting(
        True,
        "Draw as you do",
        "After box regression, fit each box to where you put the edges of yours.",
        paper=False,
    )
    motion_model: bool = setting(
        True,
        "Follow motion",
        "Predict the box by optical flow, prefer near candidates, and hold a still box still.",
        paper=False,
    )
    turning: bool = setting(
        True,
        "Follow turns",
        "Measure how the target spins by optical flow, and show it to the networks upright.",
        paper=False,
    )
    recovery: bool = setting(
        True,
        "Notice loss",
        "Stop learning when unsure, look wider, and search the whole picture when lost.",
        paper=False,
    )
    augment: bool = setting(
        True,
        "Vary your boxes",
        "Also learn from turned, blurred and mirrored copies of the boxes that you draw.",
        paper=False,
    )
    memory: int = setting(
        32, "Memory (MB)", "Room for samples, for each object.", limits=(8, 4096), paper=256
    )
    precision: str = setting(
        "auto",
        "Precision",
        "Automatic takes the quickest numbers that the processor has, down to 8-bit integers.",
        choices=("auto", "bfloat16", "float32"),
    )
    device: str = setting(
        "auto",
        "Device",
        "Where the convolutional layers run. Automatic prefers a GPU.",
        choices=("auto", "cpu", "cuda", "mps"),
    )
    network: str = setting(
        "resnet18",
        "Network",
        "The convolutional layers. The paper's Table I needs weights from boxtrail pretrain.",
        choices=("resnet18", "table1"),
        paper="table1",
    )
    weights: str = setting(
        "", "Weights", "A safetensors file, or its folder. Left empty, they download once."
    )


SETTINGS = MrcnnSettings
