"""`youin methods`: list the methods, one a line, name first."""

import argparse

from extractor.methods import ALL_METHODS


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(args: argparse.Namespace) -> None:
    width = max(map(len, ALL_METHODS))
    for name, method in ALL_METHODS.items():
        print(f"{name:{width}}  {method.summary}")
