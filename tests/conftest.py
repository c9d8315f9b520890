import pytest
from hypothesis import settings
from installation import install
from postgres import Server, find_binaries
from support import SHARED_CORPORA, Outcome, need

import whosehand
from whosehand.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_terminal_summary(terminalreporter):
    if not SHARED_CORPORA.is_dir():
        terminalreporter.write_line(
            "The tests on real corpora were skipped, since ../shared/corpora is missing.",
            yellow=True,
        )


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test meets the developer's own database."""
    monkeypatch.delenv("WHOSEHAND_DB", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def corpora():
    if not SHARED_CORPORA.is_dir():
        pytest.skip("the real corpora are not beside the checkout, in ../shared/corpora")
    return SHARED_CORPORA


@pytest.fixture(scope="session")
def postgres():
    binaries = find_binaries()
    need(binaries, "no PostgreSQL server is installed (initdb was not found)")
    server = Server(binaries)
    yield server
    server.close()


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed"))


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The path or URL of an empty database, on each engine in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "test.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def workspace(database):
    with whosehand.open(database) as opened:
        yield opened


@pytest.fixture
def cli(request, capsys, monkeypatch):
    """Runs the command line in this process: on `database` if the test has it, else on SQLite."""
    if "database" in request.fixturenames:
        monkeypatch.setenv("WHOSEHAND_DB", request.getfixturevalue("database"))

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return call
