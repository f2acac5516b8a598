"""The BERT encoder that every app shares, with one token for each graph.

Only `corpus.encoder.model` imports torch, so the web process may import all the rest.
"""
