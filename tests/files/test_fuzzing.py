import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import fuzzing
from tests.sampling import sample


@pytest.mark.parametrize("kind", fuzzing.KINDS)
@settings(max_examples=sample(15, 30))
@given(rng=st.randoms(use_true_random=True))
def test_a_damaged_file_loads_and_can_be_used_or_is_refused_by_name(kind, rng):
    with tempfile.TemporaryDirectory() as folder:
        if found := fuzzing.read(kind, fuzzing.damaged(kind, rng), folder):
            fuzzing.use(kind, found, folder)


@pytest.mark.parametrize("kind", fuzzing.KINDS)
def test_the_files_load_before_they_are_damaged(kind, tmp_path):
    assert all(fuzzing.read(kind, data, tmp_path) for data in fuzzing.sound(kind))


@pytest.mark.parametrize("kind", fuzzing.KINDS)
@given(start=st.sampled_from([b"", b"{", b"PK\3\4", b"SQLite format 3\0"]), rest=st.binary())
def test_noise_is_refused_by_name(kind, start, rest):
    with tempfile.TemporaryDirectory() as folder:
        assert fuzzing.read(kind, start + rest, folder) is None
