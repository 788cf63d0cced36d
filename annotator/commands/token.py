"""`youin token`: create the user if missing, and print only an API token."""

import argparse

from annotator.runtime import startup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the user's name")
    parser.add_argument("--admin", action="store_true", help="make the user an owner of every project")
    startup.add_data_dir(parser)


def run(args: argparse.Namespace) -> None:
    startup.start_and_migrate(args.data_dir)
    from annotator.services.accounts import api_tokens

    print(api_tokens.issue_token(username=args.name, admin=args.admin))
