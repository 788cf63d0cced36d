"""What finding or correcting a company or a document takes."""

import datetime

from django.utils.translation import gettext as _
from rest_framework import serializers

from annotator.inputs.attributes import AttributeConditions
from annotator.inputs.base import Id
from annotator.services.companies import listing
from annotator.services.companies.documents import LACKING, ORDERS
from extractor.text.dates import YEARS


class CompanyName(serializers.Serializer):
    name = serializers.CharField(max_length=200, required=False)
    code = serializers.CharField(max_length=20, required=False, allow_blank=True, help_text="Blank for none.")
    number = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="Its customer number."
    )


class CompanyChange(CompanyName):
    industry = serializers.CharField(
        max_length=200, required=False, allow_blank=True, allow_null=True, help_text="As one of `attributes`."
    )
    attributes = serializers.DictField(
        child=serializers.CharField(max_length=200, allow_blank=True, allow_null=True),
        required=False,
        help_text="Values to set, by name. A blank removes one, and null goes back to what files say.",
    )


class CompanySearch(AttributeConditions):
    q = serializers.CharField(
        max_length=200,
        allow_blank=True,
        default="",
        help_text="A part of a name, a code or a customer number.",
    )
    sort = serializers.ChoiceField(
        [sign + order for order in listing.ORDERS for sign in ("", "-")], default="name"
    )


class Merge(serializers.Serializer):
    into = Id()


class Split(serializers.Serializer):
    key = serializers.CharField(
        max_length=4000, trim_whitespace=False, help_text="Of one of its `spellings`."
    )


class DocumentChange(serializers.Serializer):
    company = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="A name, known or new. Blank for none."
    )
    code = serializers.CharField(max_length=20, required=False, allow_blank=True)
    number = serializers.CharField(max_length=200, required=False, help_text="A company's customer number.")
    date = serializers.DateField(required=False, allow_null=True)

    def validate_date(self, day: datetime.date | None) -> datetime.date | None:
        if day and day.year not in YEARS:
            limits = {"first": YEARS[0], "last": YEARS[-1]}
            raise serializers.ValidationError(_("The year must be from %(first)s to %(last)s.") % limits)
        return day


class DocumentSearch(AttributeConditions):
    q = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="Words of the title, the name or the company."
    )
    date_from = serializers.DateField(required=False)
    date_to = serializers.DateField(required=False)
    sort = serializers.ChoiceField(list(ORDERS), required=False, help_text="By id, if left out.")
    source = Id(required=False, help_text="An import's id.")  # type: ignore[assignment]
    company = Id(required=False)
    lacking = serializers.ChoiceField(list(LACKING), required=False)
