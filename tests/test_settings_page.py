import re

from tests.installation.places import ROOT

VARIABLE = re.compile(r"YOUIN_[A-Z_]*[A-Z]")


def test_the_table_of_settings_has_every_variable_and_no_other():
    sources = [path for package in ("annotator", "extractor") for path in (ROOT / package).rglob("*.py")]
    read = {name for path in sources for name in VARIABLE.findall(path.read_text("utf-8"))}
    lines = (ROOT / "docs" / "deployment.md").read_text("utf-8").splitlines()
    listed = {
        name
        for line in lines
        if line.startswith("| `YOUIN_")
        for name in VARIABLE.findall(line.split("|")[1])
    }
    assert listed == read
