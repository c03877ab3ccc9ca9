import pytest

from tests.facts.helpers import FactScribe


@pytest.fixture
def fact(model):
    return FactScribe(model)
