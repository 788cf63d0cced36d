"""Give the documents that are stored already the best titles that their details and sentences allow."""

from collections import defaultdict

from django.db import migrations

from extractor.text.titles import describe

BATCH = 500


def fill_in_titles(apps, schema_editor):
    Document, Sentence = apps.get_model("annotator", "Document"), apps.get_model("annotator", "Sentence")
    documents = Document.objects.order_by("id").values_list("id", "name", "company__name", "date", "details")
    update = "UPDATE annotator_document SET kind = %s, period = %s, title = %s WHERE id = %s"
    last = 0
    while batch := list(documents.filter(id__gt=last)[:BATCH]):
        first, last = batch[0][0], batch[-1][0]
        theirs = Sentence.objects.filter(document__gte=first, document__lte=last).order_by(
            "document", "position"
        )
        sentences = defaultdict(list)
        for pk, section, text in theirs.values_list("document", "section", "text"):
            sentences[pk].append((section, text))
        rows = []
        for pk, name, company, date, details in batch:
            description = describe(name, company or "", date, details or {}, sentences[pk])
            rows.append((*description, description.title(name, date), pk))
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(update, rows)


class Migration(migrations.Migration):
    dependencies = [("annotator", "0013_lists_and_titles")]

    operations = [migrations.RunPython(fill_in_titles, migrations.RunPython.noop)]
