"""Which files of a folder or a zip are worth reading, and which belong together as one filing."""

import re

_PART = re.compile(r".*(?:\.(?:htm|xml|xsd|xbrl|png|jpe?g|gif|css)|(?<![^/])index\.txt)", re.IGNORECASE)
_PACKAGES = (
    ("tdnet", re.compile(r"(.*?tse-rv[a-z]{2}-\w+-\d+)")),  # A revised forecast has no folder of its own.
    ("tdnet", re.compile(r"(.*?)(?:XBRLData/(?:Summary|Attachment)/)")),
    (
        "tdnet",
        re.compile(r"(.*?)(?<![^/])(?:Summary/|Attachment/)?(?:(?:\d+-\w+-)?tse-\w+-|qualitative\.htm$)"),
    ),
    ("edinet", re.compile(r"(.*?)(?:XBRL/)?(?:PublicDoc|AuditDoc)/")),
)
_JUNK = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX/|(?:Thumbs\.db|desktop\.ini|XbrlSearchDlInfo\.csv)$)|XBRL_TO_CSV/jpaud",
    re.IGNORECASE,
)
_DATASET_SPLIT = re.compile(r"(.*/|)data/(?:train|validation|test)\.jsonl")
_INDEXES = ("index.txt", "manifest.xml")


def junk_files(names: list[str]) -> set[str]:
    """Hidden files, lock files, what EDINET packs beside a filing, and the card of a dataset."""
    cards = {f"{match[1]}README.md" for match in map(_DATASET_SPLIT.fullmatch, names) if match}
    return {name for name in names if name in cards or _JUNK.search(name)}


def group(names: list[str]) -> list[tuple[str, str] | None]:
    """For each file, the publisher ("tdnet" or "edinet") and the folder of the package that it is part of."""
    found = [_package_of(name) for name in names]
    by_folder = {
        name.rpartition("/")[0]: package for name, package in zip(names, found, strict=True) if package
    }
    for index, name in enumerate(names):
        folder, _, file = name.rpartition("/")
        if file in _INDEXES:
            found[index] = by_folder.get(folder)
    return found


def _package_of(name: str) -> tuple[str, str] | None:
    if len(name) < 1000 and _PART.fullmatch(name):
        for publisher, pattern in _PACKAGES:
            if match := pattern.match(name):
                return publisher, match[1]
    return None


def is_needed(name: str, publisher: str) -> bool:
    """Whether a part of a package has text or names the filer. The rest are schemas, pictures and audits."""
    if publisher == "tdnet":
        return name.endswith(".htm")
    return name.endswith(".xbrl") and "AuditDoc/" not in name


def is_narrative(name: str, publisher: str) -> bool:
    """Whether a part of an unpacked package is the one to start reading from."""
    return is_needed(name, publisher) and (not name.endswith("ixbrl.htm") or "tse-rv" in name)
