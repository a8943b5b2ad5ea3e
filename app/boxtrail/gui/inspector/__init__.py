"""Shows why a tracker did what it did. Each view is given a step; the panel does the wiring."""
