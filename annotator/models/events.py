from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Event(models.Model):
    """Who imported, exported, deleted or changed rights. It copies both names, so that it outlives their rows."""

    class Action(models.TextChoices):
        START_IMPORT = "start-import", _("Began an import")
        IMPORT = "import", _("Imported files")
        ABANDON_IMPORT = "abandon-import", _("An import failed or was cancelled")
        EXPORT = "export", _("Exported a file")
        DOWNLOAD_MODEL = "download-model", _("Downloaded a model")
        START_ERASURE = "start-erasure", _("Began an erasure")
        ERASE_IMPORT = "erase-import", _("Erased an import")
        ERASE_COMPANY = "erase-company", _("Erased a company")
        MERGE_COMPANIES = "merge-companies", _("Merged two companies")
        SPLIT_COMPANY = "split-company", _("Split a company")
        DRAW_AUDIT = "draw-audit", _("Drew an audit")
        RELEASE_AUDIT = "release-audit", _("Released an audit")
        DISCARD_AUDIT = "discard-audit", _("Discarded an audit")
        FREEZE = "freeze", _("Froze a gold set")
        DISCARD_GOLD_SET = "discard-gold-set", _("Discarded a gold set")
        LICENSE_GOLD_SET = "license-gold-set", _("Set a gold set's licence and citation")
        DELETE_SOURCE = "delete-source", _("Deleted a source of suggestions")
        BACK_UP = "back-up", _("Made a backup")
        RESTORE = "restore", _("Restored a backup")
        CREATE_PROJECT = "create-project", _("Created the project")
        DELETE_PROJECT = "delete-project", _("Deleted the project")
        INVITE = "invite", _("Made an invitation")
        REVOKE_INVITATION = "revoke-invitation", _("Revoked an invitation")
        JOIN = "join", _("Joined the project")
        CHANGE_ROLE = "change-role", _("Changed a role")
        ALLOW_DOWNLOADS = "allow-downloads", _("Granted the right to download")
        FORBID_DOWNLOADS = "forbid-downloads", _("Took away the right to download")
        REMOVE_MEMBER = "remove-member", _("Removed a member")
        EXCLUDE = "exclude", _("Excluded a person's labels")
        TAKE_BACK_EXCLUSION = "take-back-exclusion", _("Took back an exclusion")
        CREATE_ACCOUNT = "create-account", _("Created an account")
        GRANT_ADMINISTRATOR = "grant-administrator", _("Appointed an administrator")
        REVOKE_ADMINISTRATOR = "revoke-administrator", _("Dismissed an administrator")
        DEACTIVATE = "deactivate", _("Deactivated an account")
        REACTIVATE = "reactivate", _("Reactivated an account")
        SET_PASSWORD = "set-password", _("Set a new password")
        RESET_PASSWORD = "reset-password", _("Reset a password")
        CONNECT_PROVIDER = "connect-provider", _("Switched to single sign-on")
        MAKE_TOKEN = "make-token", _("Made a token")
        REVOKE_TOKEN = "revoke-token", _("Revoked a token")

    # Null for what concerns an account. A deleted project's id stays, and tells it from another of that name.
    project = models.ForeignKey("annotator.Project", models.DO_NOTHING, null=True, db_constraint=False)
    project_name = models.CharField(max_length=100, blank=True)
    user = models.ForeignKey("annotator.User", models.SET_NULL, null=True, related_name="+")
    user_name = models.CharField(max_length=150, blank=True)  # Blank for a command run on the server.
    created_at = models.DateTimeField(default=timezone.now)

    action = models.CharField(max_length=32, choices=Action)
    subject = models.CharField(max_length=500)
    details = models.JSONField(default=dict)
