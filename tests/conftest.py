import pytest
from hypothesis import settings
from support import public_data, studies

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def public_folder():
    if public_data.folder() is None:
        pytest.skip("PGXBRIDGE_TEST_DATA does not name a folder with the public studies in data/")
    return public_data.folder()


@pytest.fixture
def study():
    return studies.study()


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write
