"""A database backend: the name `base` is Django's."""
