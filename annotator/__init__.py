"""The Django project and app, and the command line."""
