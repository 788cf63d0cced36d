"""The processes of an installation: starting, serving, supervising, logging, and their disk and broker."""
