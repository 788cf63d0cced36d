"""A search used to look for its text as it stood. Quote the stored ones that would now be read as several words."""

import re
import unicodedata

from django.db import migrations

QUOTES = '"“”〝〞〟'
HAS_SYNTAX = re.compile(rf"\s|^[-‐−ー–—―{QUOTES}]")


def quote_queries(apps, schema_editor):
    for project in apps.get_model("annotator", "Project")._default_manager.all():
        text = unicodedata.normalize("NFKC", project.scope.get("q", "")).strip()
        if HAS_SYNTAX.search(text):
            project.scope["q"] = '"' + re.sub(f"([{QUOTES}])", r"\1\1", text) + '"'
            project.save(update_fields=["scope"])


class Migration(migrations.Migration):
    dependencies = [("annotator", "0011_attributes")]

    operations = [migrations.RunPython(quote_queries)]
