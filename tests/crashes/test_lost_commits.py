"""The database commits, and dies before it can say so. No kill can be aimed at that moment, so it is acted out."""

import pytest
from django.db import OperationalError

from annotator.models import GoldSet, Project
from annotator.runtime import storage


@pytest.mark.parametrize(
    ("pk", "error", "is_kept"),
    [(1, OperationalError, True), (None, OperationalError, False), (1, OSError, False)],
)
def test_files_stay_only_if_a_row_may_name_them(settings, tmp_path, pk, error, is_kept):
    settings.MEDIA_ROOT = tmp_path
    record = GoldSet(project=Project(pk=1), folder_name="a")
    with pytest.raises(error), storage.new_folder(record):
        record.pk = pk
        raise error
    assert record.folder.exists() == is_kept
