"""The fine-tuned encoder. Everything here but `recipe` imports torch."""
