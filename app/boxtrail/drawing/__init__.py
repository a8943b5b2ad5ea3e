"""Boxes and overlays, painted by the same code on the canvas and in rendered video."""
