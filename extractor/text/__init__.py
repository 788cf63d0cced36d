"""Normalising, sentence splitting and morphological analysis."""
