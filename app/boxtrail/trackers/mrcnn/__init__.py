"""MR-CNN: manifold-regularised networks under a particle filter (Hu et al., 2018)."""
