import pytest
from support import command

SKIP_RETURN_CODE = 77  # as in CMakeLists.txt


@pytest.fixture(autouse=True)
def neutral_environment(monkeypatch, tmp_path):
    """Runs each test in an empty folder, away from a developer's default release and .profvet.ini."""
    monkeypatch.delenv("PROFVET_LLVM", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def profvet():
    return command.profvet


def pytest_sessionfinish(session, exitstatus):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == pytest.ExitCode.OK and reporter.stats.get("skipped"):
        session.exitstatus = SKIP_RETURN_CODE
