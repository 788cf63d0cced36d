"""Freezing labels into a gold set, its files, and scoring models against it."""
