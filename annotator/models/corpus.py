"""The text. Documents and sentences are written by the million, so the references that only the
import service sets go unchecked by the database: on PostgreSQL each check costs more than the insert."""

from typing import Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.models.imports import Import
from annotator.models.projects import Project
from extractor.text import attributes
from extractor.text.identity import digest


class Company(models.Model):
    project = models.ForeignKey(Project, models.CASCADE)
    name = models.CharField(_("Name"), max_length=200)
    code = models.CharField(max_length=200, blank=True)
    # Files give it these, and an owner has said that they are wrong.
    former_codes = models.JSONField(default=list)
    keywords = models.JSONField(null=True)  # Null until they are worked out.
    number = models.CharField(max_length=200, blank=True, default="", db_default="")  # A customer number.
    own_attributes = models.JSONField(
        null=True
    )  # What an owner has typed, by name. A blank hides the files'.


class CompanyAttribute(models.Model):
    """Something known of a company, such as its industry or the branch that serves it.

    These rows are only a summary: `companies.attributes` works them out from mentions, lists and owners' edits.
    """

    INDUSTRY, NUMBER = attributes.INDUSTRY, attributes.NUMBER

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    company = models.ForeignKey(Company, models.CASCADE, db_index=False)
    name = models.CharField(max_length=100)
    value = models.CharField(max_length=200)
    folded = models.TextField()  # The value without differences of width and case.
    # The import that gave it. Null for an owner's.
    source = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["company", "name"], name="one_value_per_attribute")]
        indexes = [
            models.Index(fields=["project", "name", "folded", "company"], name="companies_by_attribute")
        ]


class CompanyKey(models.Model):
    """A code, a customer number or a spelling of a name that leads to a company, also after a merge or a rename."""

    class Source(models.TextChoices):
        IMPORT = "import"  # It goes when no import gives it any longer.
        OWNER = "owner"

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    company = models.ForeignKey(Company, models.CASCADE)
    key = models.TextField()
    source = models.CharField(max_length=8, choices=Source, default=Source.OWNER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_company_per_key")]


class Mention(models.Model):
    """How an import wrote a company, and which company that was taken to be."""

    imported_in = models.ForeignKey(Import, models.CASCADE, db_constraint=False)
    company = models.ForeignKey(Company, models.CASCADE, db_constraint=False)
    name = models.CharField(max_length=200)
    code = models.CharField(max_length=200)
    number = models.CharField(max_length=200, default="", db_default="")
    # Name -> [the date of the latest document to give it, its value].
    attributes = models.JSONField(null=True)


class ListEntry(models.Model):
    """A row of a list of companies. It makes no company, but waits for documents to bring one."""

    class Match(models.TextChoices):
        NUMBER = "number"
        CODE = "code"
        NAME = "name"
        AMBIGUOUS = "ambiguous"
        NEW = "new"

    imported_in = models.ForeignKey(Import, models.CASCADE, db_constraint=False)
    name = models.CharField(max_length=200)
    code = models.CharField(max_length=200)
    number = models.CharField(max_length=200)
    attributes = models.JSONField()
    is_published = models.BooleanField()  # By JPX or EDINET.
    company = models.ForeignKey(Company, models.SET_NULL, null=True, db_constraint=False)
    match = models.CharField(max_length=16, choices=Match)


def _mention() -> models.ForeignKey:
    return models.ForeignKey(
        Mention, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )


class Document(models.Model):
    imported_in = models.ForeignKey(Import, models.CASCADE, db_constraint=False)
    company = models.ForeignKey(Company, models.CASCADE, null=True, db_constraint=False)
    mention = _mention()  # Null where an owner has set the company.
    name = models.TextField()
    date = models.DateField(null=True)
    details = models.JSONField(null=True)
    # As in `extractor.text.titles`.
    kind = models.TextField(default="", db_default="")
    period = models.TextField(default="", db_default="")
    title = models.TextField(default="", db_default="")
    fingerprint = models.BigIntegerField(unique=True)  # Equal for the same document in the same project.
    # `digest_of` its sentences, once an owner has edited it: a file may then bring it as it was, or as it is.
    edited_digest = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["imported_in"],
                condition=models.Q(edited_digest__isnull=False),
                name="edited_documents",
            ),
            models.Index(fields=["date", "id"], name="documents_by_date"),
        ]

    @staticmethod
    def digest_of(sentence_digests: list[int]) -> int:
        return digest(repr(sentence_digests))


class Duplicate(models.Model):
    """A document that a later import holds too. It stays for as long as either import does."""

    imported_in = models.ForeignKey(Import, models.CASCADE, db_constraint=False)
    document = models.ForeignKey(Document, models.CASCADE, db_constraint=False)
    mention = _mention()
    labels = models.JSONField(null=True)  # As this import's file gave them, one for each sentence.
    causes = models.JSONField(null=True)  # The same.


class SentenceQuerySet(models.QuerySet["Sentence"]):
    def corpus(self, project: Project | int) -> Self:
        """The sentences that can be labelled, searched and extracted."""
        return self.filter(
            imported_in__project=project,
            imported_in__status=Import.Status.READY,
            imported_in__purpose=Import.Purpose.CORPUS,
        )


class Sentence(models.Model):
    imported_in = models.ForeignKey(Import, models.CASCADE, db_constraint=False)
    document = models.ForeignKey(Document, models.CASCADE, db_constraint=False, db_index=False)
    position = models.IntegerField()
    text = models.TextField()
    section = models.TextField(blank=True)
    page = models.IntegerField(null=True)
    # The text without differences of width and case, for search. Null where that is the text itself.
    folded = models.TextField(null=True)  # noqa: DJ001
    digest = models.BigIntegerField()  # Equal for sentences whose folded text is equal.

    objects = SentenceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "position"], name="one_sentence_per_place")
        ]


class SearchSlice(models.Model):
    """One bit of the signatures of a run of sentences, as in `extractor.text.signatures`."""

    imported_in = models.ForeignKey(Import, models.CASCADE, db_index=False)
    bit = models.SmallIntegerField()
    first_id = models.BigIntegerField()
    bitmap = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["imported_in", "bit", "first_id"])]


class Tokens(models.Model):
    """A sentence's words under one analyser and dictionary."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False)
    scheme = models.BigIntegerField()  # `Analyser.scheme`
    words = models.BinaryField()  # `Analyser.export_tokens`, compressed.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "scheme"], name="tokenised_once")]
