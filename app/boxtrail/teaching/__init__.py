"""Generated scenes with known truth, and the lessons that are taught on them. No Qt here."""
