"""Read the files that scholars keep."""
