"""A project's settings, members, overview, clue expressions and filters."""
