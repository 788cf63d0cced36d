import pytest


@pytest.fixture
def _throwaway_files():
    """These commands must work with no database."""
