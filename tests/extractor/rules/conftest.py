import pytest

from extractor.text.analyser import ANALYSERS, Analyser


@pytest.fixture(params=ANALYSERS)
def analyser(request):
    return Analyser(request.param)
