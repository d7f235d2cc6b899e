import pytest

from tests.unfixed.samples import SAMPLES


@pytest.fixture(params=SAMPLES, ids=lambda sample: sample.suffix)
def sample(request):
    return request.param
