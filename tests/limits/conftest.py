import pytest

from tests.annotator.conftest import annotator, empty_project, owner, project, trained  # noqa: F401
from tests.limits.calls import Caller


@pytest.fixture
def caller(db, settings, tmp_path, request):
    settings.MEDIA_ROOT = tmp_path / "files"
    settings.CACHE_DIR = tmp_path / "cache"
    *_, person = map(request.getfixturevalue, ("trained", "annotator", "owner"))
    return Caller(person)
