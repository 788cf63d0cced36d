"""`youin password`: the way in when no administrator can sign in."""

import argparse

from annotator.runtime import startup
from extractor.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the user, whose password, sessions and tokens stop working")
    startup.add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    startup.start_and_migrate(args.data_dir)
    from django.conf import settings

    from annotator.models import User
    from annotator.services.accounts import users

    user = User.objects.filter(username=User.normalize_username(args.name)).first()
    if user is None:
        names = User.objects.filter(is_superuser=True, is_active=True).values_list("username", flat=True)
        raise InputError(
            "There is no user %(name)s. The administrators are: %(names)s",
            name=args.name,
            names=", ".join(names) or "-",
        )
    print((settings.BASE_URL or startup.last_url()) + users.reset_password(user=user, by=None))
