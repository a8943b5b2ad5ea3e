"""The stages of one frame's work in each tracker."""

STAGES = {
    "mrcnn": ("sample", "propagate", "update", "score", "choose"),
    "mdt": ("predict", "encode", "score", "weigh", "estimate", "update"),
}
