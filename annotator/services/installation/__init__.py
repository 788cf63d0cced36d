"""The installation as a whole: backing it up, restoring it and upgrading it."""
