"""The viewer role and the right to download. Left null, that right follows the role, so reviewers keep it."""

import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0009_causes"),
    ]

    operations = [
        migrations.AddField(
            model_name="membership",
            name="can_download",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="invitation",
            name="can_download",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="documents_version",
            field=models.UUIDField(default=uuid.uuid4),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="role",
            field=models.CharField(
                choices=[
                    ("viewer", "Viewer"),
                    ("annotator", "Annotator"),
                    ("reviewer", "Reviewer"),
                    ("owner", "Owner"),
                ],
                default="annotator",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="membership",
            name="role",
            field=models.CharField(
                choices=[
                    ("viewer", "Viewer"),
                    ("annotator", "Annotator"),
                    ("reviewer", "Reviewer"),
                    ("owner", "Owner"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="action",
            field=models.CharField(
                choices=[
                    ("start-import", "Began an import"),
                    ("import", "Imported files"),
                    ("abandon-import", "An import failed or was cancelled"),
                    ("export", "Exported a file"),
                    ("download-model", "Downloaded a model"),
                    ("start-erasure", "Began an erasure"),
                    ("erase-import", "Erased an import"),
                    ("erase-company", "Erased a company"),
                    ("merge-companies", "Merged two companies"),
                    ("split-company", "Split a company"),
                    ("draw-audit", "Drew an audit"),
                    ("release-audit", "Released an audit"),
                    ("discard-audit", "Discarded an audit"),
                    ("freeze", "Froze a gold set"),
                    ("discard-gold-set", "Discarded a gold set"),
                    ("back-up", "Made a backup"),
                    ("restore", "Restored a backup"),
                    ("create-project", "Created the project"),
                    ("delete-project", "Deleted the project"),
                    ("invite", "Made an invitation"),
                    ("revoke-invitation", "Revoked an invitation"),
                    ("join", "Joined the project"),
                    ("change-role", "Changed a role"),
                    ("allow-downloads", "Granted the right to download"),
                    ("forbid-downloads", "Took away the right to download"),
                    ("remove-member", "Removed a member"),
                    ("create-account", "Created an account"),
                    ("grant-administrator", "Appointed an administrator"),
                    ("revoke-administrator", "Dismissed an administrator"),
                    ("deactivate", "Deactivated an account"),
                    ("reactivate", "Reactivated an account"),
                    ("set-password", "Set a new password"),
                    ("reset-password", "Reset a password"),
                    ("connect-provider", "Switched to single sign-on"),
                    ("make-token", "Made a token"),
                    ("revoke-token", "Revoked a token"),
                ],
                max_length=32,
            ),
        ),
    ]
