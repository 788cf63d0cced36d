from django.apps import AppConfig


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        from annotator.db import lookups  # noqa: F401  (Importing them registers them.)
