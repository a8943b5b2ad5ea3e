"""Icons and lessons that ship with boxtrail."""
