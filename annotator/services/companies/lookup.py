"""Find companies by name, code or customer number."""

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Substr

from annotator.models import Company, CompanyAttribute, CompanyKey, Document, Import, Project
from annotator.services.companies import names
from annotator.services.results.search import documents
from extractor.text.company import company_key
from extractor.text.identity import fold


def find_companies(project: Project, query: str = "") -> QuerySet[Company]:
    """By any spelling of the name that has been seen, by code, or by customer number."""
    found = Company.objects.filter(project=project, erasure=None)
    unseen = Import.objects.filter(project=project).exclude(pk__in=Import.objects.corpus())
    if Document.objects.filter(imported_in__in=list(unseen), company__isnull=False).exists():
        found = found.filter(Exists(documents(project).filter(company=OuterRef("pk"))))
    if query:
        found = found.filter(id__among=matching_companies(project, query))
    return found.defer("keywords").order_by("name", "id")


def matching_companies(project: Project, query: str) -> set[int]:
    """With those that have no documents in sight."""
    keys = CompanyKey.objects.filter(project=project)
    spellings = keys.alias(spelling=Substr("key", len("name:") + 1, output_field=TextField()))
    spelt = spellings.filter(~Q(key__startswith="number:"), spelling__has_text=company_key(query))
    numbered = CompanyAttribute.objects.filter(
        project=project, name=CompanyAttribute.NUMBER, folded=fold(query)
    )
    found = {
        *spelt.values_list("company", flat=True),
        *keys.filter(key=names.number_key(query)).values_list("company", flat=True),
        *numbered.values_list("company", flat=True),
    }
    coded = project.company_set.exclude(code="")
    found.update(coded.filter(code=fold(query).upper()).values_list("id", flat=True))
    # Of namesakes that only their codes tell apart, one alone has the name's key.
    keyless = coded.filter(
        ~Exists(CompanyKey.objects.filter(company=OuterRef("pk"), key__startswith="name:"))
    )
    return found | {
        pk for pk, name in keyless.values_list("id", "name") if company_key(query) in company_key(name)
    }
