import pytest
from served import Served


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """One server, for the tests that do not mind what else it has stored."""
    with Served(tmp_path_factory.mktemp("served"), "--db", "test.db") as server:
        yield server
