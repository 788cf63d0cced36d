"""What the actions on gold sets take."""

from django.core.validators import URLValidator
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _
from rest_framework import serializers

from annotator.inputs.base import Id


class NewGoldSet(serializers.Serializer):
    name = serializers.CharField(max_length=100, allow_blank=True, default="")


class GoldExport(serializers.Serializer):
    names = serializers.BooleanField(
        default=False,
        help_text="Add who labelled each row, and all of its company's attributes.",
    )
    votes = serializers.BooleanField(
        default=False,
        help_text="Add each person's label, and the ruling. People have pseudonyms, unless `names` is given too.",
    )
    guideline = serializers.BooleanField(
        default=True, help_text="Keep the guideline in the data card, which md, zip and xlsx hold."
    )
    licence = serializers.BooleanField(
        default=False, help_text="Add the owner's licence and citation to the data card."
    )


class GoldTerms(serializers.Serializer):
    licence = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Its name, such as CC BY 4.0."
    )
    licence_url = serializers.CharField(
        max_length=500, allow_blank=True, default="", help_text="Where its text can be read."
    )
    citation = serializers.CharField(
        max_length=5000, allow_blank=True, default="", help_text="BibTeX, or plain text."
    )

    def validate_licence(self, value: str) -> str:
        return " ".join(_printable(value).split())

    def validate_licence_url(self, value: str) -> str:
        if value:
            URLValidator(
                ["http", "https"],
                message=_(
                    "The licence's address must be a web address, such as https://example.com/licence."
                ),
            )(value)
        return iri_to_uri(value)

    def validate_citation(self, value: str) -> str:
        return "\n".join(map(_printable, value.splitlines())).strip()

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        if attrs["licence_url"] and not attrs["licence"]:
            raise serializers.ValidationError(_("Give the licence's name as well as its address."))
        return attrs


def _printable(line: str) -> str:
    """A card's front matter is YAML, which refuses control characters."""
    return "".join(each if each.isprintable() or each == "\u3000" else " " for each in line)


class Since(serializers.Serializer):
    since = Id(help_text="The gold set to compare with.")


class GivenModel(serializers.Serializer):
    model = Id()
