"""Probes: whether a witness's choice between variant forms can be foretold from the context."""
