"""The tutorial's commands run as they stand, and print what it shows."""

import os
import re
import shutil
from pathlib import Path

import pytest
from support.command import PROFVET, ROOT, run, write
from toolchain import require_profile_runtime

TUTORIAL = (ROOT / "docs/tutorial.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.DOTALL | re.MULTILINE)


def put_tools_on_path(release, monkeypatch):
    folder = Path("tools").resolve()
    folder.mkdir()
    (folder / "profvet").symlink_to(PROFVET)
    (folder / "clang").symlink_to(shutil.which(f"clang-{release}"))
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def test_every_block_is_the_program_or_a_transcript():
    assert TUTORIAL.count("```") == 2 * (1 + len(blocks("console")))


@pytest.mark.parametrize("release", [14, 22])
def test_the_commands_print_what_is_shown(release, monkeypatch):
    require_profile_runtime(release)
    put_tools_on_path(release, monkeypatch)
    (program,) = blocks("c")
    write("steps.c", program)
    before, *steps = re.split(r"(?m)^\$ ", "".join(blocks("console")))
    assert steps
    assert not before
    for step in steps:
        command, shown = step.split("\n", 1)
        printed = run("sh", "-c", f"exec 2>&1; {command}").stdout
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n|\.\.\.", shown)))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"$ {command}\n{printed}"
