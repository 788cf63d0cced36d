"""A project's stored sentences: reading, sampling, tokenising and indexing them."""
