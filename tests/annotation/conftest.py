import pytest

from annotation.studies import create_study
from tests.factories import make_items


@pytest.fixture
def study(project):
    """Items 0 to 5 passed, and 6 to 9 were rejected."""
    make_items(project, 6, 4)
    return create_study(project=project, name="audit")
