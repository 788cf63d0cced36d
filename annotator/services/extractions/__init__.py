"""Scoring every sentence of a project with one model."""
