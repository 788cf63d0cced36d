"""Django's makemessages, taught to find the templates of errors too."""

from django.core.management.commands import makemessages


class Command(makemessages.Command):
    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=InputError", "--keyword=Conflict"]
