"""Blind samples of an extraction: drawing them, taking verdicts, and their reports."""
