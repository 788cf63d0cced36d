"""The installation as a whole: backing it up, restoring it, upgrading it, and keeping it tidy."""
