"""Date an inscription by its wording."""
