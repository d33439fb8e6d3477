import pytest
from installing import BUILD, publish
from support.command import run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that was moved after it was made."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("published") / "profvet.git")
