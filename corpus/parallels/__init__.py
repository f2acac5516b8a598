"""Parallel passages and text reuse, found with the search index."""
