import pytest

from tests.geometry.scenes import TURNS, Turn


@pytest.fixture(params=TURNS, ids=lambda turn: f"{turn[0]} degrees")
def turn(request):
    """Runs a test in the four directions of the map, and askew far from the origin."""
    return Turn(*request.param)
