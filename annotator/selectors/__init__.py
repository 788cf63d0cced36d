"""Reads that several workflows share."""
