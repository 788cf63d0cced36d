"""Fill in, from what the first release stored, what the tables of the migration before now hold."""

import re

from django.db import migrations
from django.db.models import Max, OuterRef, Subquery
from django.db.models.functions import Coalesce


def note_comments_that_rulings_answered(apps, schema_editor):
    Comment, Ruling = apps.get_model("annotator", "Comment"), apps.get_model("annotator", "Ruling")
    earlier = Comment.objects.filter(sentence=OuterRef("sentence"), created_at__lte=OuterRef("created_at"))
    newest = earlier.values("sentence").annotate(newest=Max("id")).values("newest")
    Ruling.objects.update(
        comments_through=Coalesce(
            Subquery(newest), 0, output_field=Ruling._meta.get_field("comments_through")
        )
    )


def note_leases_as_served(apps, schema_editor):
    QueueItem, Served = apps.get_model("annotator", "QueueItem"), apps.get_model("annotator", "Served")
    held = set(QueueItem.objects.exclude(holder=None).values_list("holder", "sentence"))
    Served.objects.bulk_create(Served(user_id=user, sentence_id=sentence) for user, sentence in held)


def note_exported_gold_sets(apps, schema_editor):
    Event, GoldSet = apps.get_model("annotator", "Event"), apps.get_model("annotator", "GoldSet")
    for project, subject in (
        Event.objects.filter(action="export").values_list("project", "subject").distinct()
    ):
        if number := re.match(r"gold-set-(\d+)\.", subject):
            GoldSet.objects.filter(project=project, number=number[1]).update(was_exported=True)


def widen_queues_that_can_hold_nothing(apps, schema_editor):
    for project in apps.get_model("annotator", "Project")._default_manager.all():
        if "annotator" in project.scope or project.scope.get("label", "none") != "none":
            project.scope = {
                name: value for name, value in project.scope.items() if name not in ("annotator", "label")
            }
            project.save(update_fields=["scope"])


def complete_open_previews(apps, schema_editor):
    for file in apps.get_model("annotator", "ImportedFile").objects.filter(imported_in__status="draft"):
        file.previews = [{**preview, "guessed": preview["columns"]} for preview in file.previews]
        file.save(update_fields=["previews"])


def take_up_unfinished_erasures(apps, schema_editor):
    Company, Erasure, Import, Job = (
        apps.get_model("annotator", name) for name in ("Company", "Erasure", "Import", "Job")
    )
    targets = {
        ("source", source): None for source in Import.objects.filter(status="erased", needs_purge=True)
    }
    for job in Job.objects.filter(kind="erase-company").exclude(state="done"):
        for company in Company.objects.filter(pk=job.params["company_id"]):
            # Text that came after the request was not part of it.
            if not company.document_set.filter(imported_in__created_at__gt=job.created_at).exists():
                targets["company", company] = job.user_id
    for (field, target), user in targets.items():
        sources = (
            [target.pk]
            if field == "source"
            else sorted(set(target.document_set.values_list("imported_in", flat=True)))
        )
        Erasure.objects.create(
            project=target.project,
            user_id=user,
            subject=target.name,
            import_ids=sources,
            # Dated now, so that the backup from before this upgrade stays: nobody has been told that it would go.
            bin=Import.objects.create(project=target.project, status="bin"),
            keeps_models=True,  # As its confirmation promised.
            **{field: target},
        )


class Migration(migrations.Migration):
    dependencies = [("annotator", "0006_nothing_lost")]

    operations = [
        migrations.RunPython(note_comments_that_rulings_answered),
        migrations.RunPython(note_leases_as_served),
        migrations.RunPython(note_exported_gold_sets),
        migrations.RunPython(widen_queues_that_can_hold_nothing),
        migrations.RunPython(complete_open_previews),
        migrations.RunPython(take_up_unfinished_erasures),
    ]
