"""An upload, and the columns chosen for its tables."""

from rest_framework import serializers

from annotator.inputs.base import Id
from annotator.models import Import
from extractor.readers.attribute_columns import MAX_ATTRIBUTES


class Labelling(serializers.Serializer):
    labels_by = serializers.ChoiceField(
        Import.LabelsBy.choices,
        required=False,
        help_text="With `model`, every label is only a prediction. With `people`, as at first, "
        "the rows that are marked as a model's still are.",
    )
    source_name = serializers.CharField(
        max_length=200,
        allow_blank=True,
        required=False,
        help_text="The source of suggestions that gets the predictions. "
        "If blank, it is named by the rows, or else after the file.",
    )


class Upload(Labelling):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    purpose = serializers.ChoiceField(Import.Purpose.choices, default=Import.Purpose.CORPUS)
    preview = serializers.BooleanField(
        default=False, help_text="Propose columns and wait, instead of starting."
    )


class TableColumns(serializers.Serializer):
    FIELDS = ("text", "company", "code", "date", "label", "document")

    def get_fields(self) -> dict[str, serializers.Field]:
        place: dict[str, serializers.Field] = {
            "file": Id(),
            "table": serializers.CharField(allow_blank=True, trim_whitespace=False, default=""),
        }
        columns = {
            name: serializers.IntegerField(min_value=0, allow_null=True, default=None) for name in self.FIELDS
        }
        as_proposed = "As proposed, if left out."
        optional: dict[str, serializers.Field] = {
            "number": serializers.IntegerField(
                min_value=0, allow_null=True, required=False, help_text=f"Customer numbers. {as_proposed}"
            ),
            "attributes": serializers.ListField(
                child=serializers.IntegerField(min_value=0),
                max_length=MAX_ATTRIBUTES,
                required=False,
                help_text=f"The columns to keep as attributes of the companies. {as_proposed}",
            ),
            "is_list": serializers.BooleanField(
                required=False, help_text=f"Whether it is a list of companies, with no text. {as_proposed}"
            ),
        }
        return {**place, **columns, **optional}


class Columns(Labelling):
    columns = TableColumns(many=True, default=list)
