"""Tell apart a gold set's companies that share a name, since a published set has no customer numbers."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from annotator.models import Company
from annotator.services.companies.names import name_key


class Namesakes(NamedTuple):
    marked: dict[int, str]  # By company id: a name such as "山田商事 #12".
    plain: dict[str, str]  # By marked name, where a customer number can tell the company apart instead.


def mark_namesakes(company_ids: Collection[int]) -> Namesakes:
    """The first of a name keeps it, and so does any with a securities code."""
    groups = defaultdict(list)
    companies = Company.objects.filter(id__among=company_ids).order_by("id")
    for company in companies.values_list("id", "name", "code", "number", named=True):
        groups[name_key(company.name)].append(company)
    found = Namesakes({}, {})
    for group in groups.values():
        for company in sorted(group, key=lambda each: not each.code)[1:]:
            if not company.code:
                found.marked[company.id] = marked = f"{company.name} #{company.id}"
                if all(each.number for each in group):
                    found.plain[marked] = company.name
    return found
