"""The window. Views show a `Workspace`; controllers change it; `window` only assembles them."""
