"""The concordance: a suffix-array index of the graphs as written, searched through their variants."""
