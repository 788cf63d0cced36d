"""What correcting a company or a document takes."""

from rest_framework import serializers

from annotator.inputs.base import Id
from annotator.services.companies.documents import LACKING


class CompanyName(serializers.Serializer):
    name = serializers.CharField(max_length=200, required=False)
    code = serializers.CharField(max_length=20, required=False, allow_blank=True, help_text="Blank for none.")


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
    date = serializers.DateField(required=False, allow_null=True)


class DocumentSearch(serializers.Serializer):
    source = Id(required=False, help_text="An import's id.")  # type: ignore[assignment]
    company = Id(required=False)
    lacking = serializers.ChoiceField(list(LACKING), required=False)
