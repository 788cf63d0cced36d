"""Files for spreadsheets, in which a user's text stays text."""

from extractor.exports.delimited import write_csv
from extractor.exports.workbook import write_xlsx

__all__ = ["write_csv", "write_xlsx"]
