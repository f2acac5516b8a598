"""Which graphs are variants of which, and who says so."""
