"""Which files of a folder or a zip are worth reading, and which belong together as one filing."""

import re
from pathlib import Path

NARRATIVE = "qualitative.htm"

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
_SUMMARY = re.compile(r"(?:^|/)tse-[^/]*$")
_STATEMENT = re.compile(r"tse-\w+-.*ixbrl\.htm$")
_REVISION = re.compile(r"tse-rv[a-z]{2}-[^/]*ixbrl\.htm$")
_SUBFOLDERS = ("Summary", "Attachment")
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


def starting_points(names: list[str]) -> set[str]:
    """The files of a folder to read. The reader of an unpacked TDnet package finds its other parts itself."""
    found: set[str] = set()
    parts: dict[tuple[str, str], list[str]] = {}
    junk = junk_files(names)
    names = [name for name in names if name not in junk]
    for name, package in zip(names, group(names), strict=True):
        if package:
            parts.setdefault(package, []).append(name)
        else:
            found.add(name)
    for (publisher, _), files in parts.items():
        needed = [name for name in files if is_needed(name, publisher)]
        if publisher == "tdnet":
            narrative = [name for name in needed if not name.endswith("ixbrl.htm")]
            needed = narrative or sorted(needed, key=summary_first)[:1]
        found.update(needed or [name for name in files if name.endswith(".htm") and "AuditDoc/" not in name])
    return found


def summary_first(name: str) -> tuple[bool, str]:
    return not _SUMMARY.search(name), name


def unpacked_tdnet(path: Path, name: str) -> dict[str, Path]:
    """The HTML files, by name, of the TDnet package that a file is the starting point of, if it is one."""
    if revision := _REVISION.search(name):
        return {revision[0]: path}
    is_narrative = path.name == NARRATIVE
    if not (is_narrative or _STATEMENT.search(path.name)):
        return {}
    folder = path.absolute().parent
    is_flat = folder.name not in _SUBFOLDERS
    folders = [folder] if is_flat else [folder.with_name(other) for other in _SUBFOLDERS]
    files = {
        file.name: file
        for each in folders
        for file in each.glob("*.htm")
        if file.name == NARRATIVE or (_STATEMENT.search(file.name) and not _REVISION.search(file.name))
    }
    if is_narrative:
        return files if len(files) > 1 or not is_flat else {}
    return files if NARRATIVE not in files and path.name == min(files, key=summary_first) else {}
