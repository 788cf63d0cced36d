"""The owner's aim, what became of each model, and the job that adopts a starter."""

import django.core.validators
from django.db import migrations, models
from django.db.models import Exists, OuterRef, Q


def note_why_models_were_passed_over(apps, schema_editor):
    """Where the stored test leaves no doubt."""
    trained = apps.get_model("annotator", "TrainedModel").objects
    trained.filter(check_result="worse").update(outcome="worse")
    ensembles = trained.filter(source="adapted", method="ensemble").exclude(check_result="worse")
    had_rival = Exists(
        ensembles.filter(project=OuterRef("project"), labels_through=OuterRef("labels_through"))
    )
    had_to_be_better = Q(source__in=["labels", "automatic"]) | Q(
        had_rival, source="adapted", method="elmo-lstm"
    )
    trained.filter(had_to_be_better, check_result__in=["level", "unchecked"]).update(outcome="not-better")


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0007_fill_in"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="aim",
            field=models.CharField(
                blank=True,
                choices=[
                    ("precision", "Precision of at least"),
                    ("recall", "Recall of at least"),
                    ("f1", "The best F1"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="aim_value",
            field=models.FloatField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0.01),
                    django.core.validators.MaxValueValidator(0.99),
                ],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="former_threshold",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="threshold_changed_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="compared_with",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="outcome",
            field=models.CharField(
                blank=True,
                choices=[
                    ("took-over", "Took over."),
                    ("worse", "Passed over: it did worse."),
                    ("not-better", "Passed over: it had to be shown to be better."),
                    ("lower-f1", "Passed over: the model in use had the higher F1."),
                    ("pinned", "Passed over: another model was pinned."),
                    ("rival-changed", "Passed over: the model in use changed during the test."),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="trainedmodel",
            name="rival_figures",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Import"),
                    ("purge", "Remove erased or abandoned text"),
                    ("erase-company", "Erase a company"),
                    ("delete-project", "Delete the project"),
                    ("index", "Build the search index"),
                    ("refill", "Refill the queue"),
                    ("keywords", "Find company keywords"),
                    ("clues", "Find clue expressions"),
                    ("filters", "Measure the filters"),
                    ("extract", "Extraction"),
                    ("assess", "Measure progress"),
                    ("disputes", "Check the labels"),
                    ("evaluate", "Score against a gold set"),
                    ("train", "Train on labels"),
                    ("automatic", "Train on automatic labels"),
                    ("similarity", "Train survey against corpus"),
                    ("mixed", "Train the final extractor"),
                    ("starter", "Adopt the new starter"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(note_why_models_were_passed_over),
    ]
