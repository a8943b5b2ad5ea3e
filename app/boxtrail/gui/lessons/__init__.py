"""The classroom: lessons, and the walk through one frame. Only `teacher` loads with the window."""
