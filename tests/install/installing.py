"""What the tests of installation share."""

import os
import shutil
from pathlib import Path

from support.command import CORPUS, PROFVET, ROOT, run

BUILD = PROFVET.parent
VALID = CORPUS / "raw/v10-ir.profraw"
JOBS = str(os.cpu_count())
# For builds whose speed and size do not matter: no optimisation.
QUICK = {"CMAKE_BUILD_TYPE": "None", "CFLAGS": "-O0"}
BUILD_SECONDS = 900  # for a command that builds the whole project, on a busy machine


def environment(**changes):
    return {**os.environ, **{name: str(value) for name, value in changes.items()}}


def cmake_build(source, folder, *options):
    run("cmake", "-S", source, "-B", folder, *options, env=environment(**QUICK))
    run("cmake", "--build", folder, "--parallel", JOBS, timeout=BUILD_SECONDS)


def git(*args, **options):
    return run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *args, **options)


def publish(folder):
    """Commits the project's files as they are now to a new repository, and returns its URL."""
    git("init", "--quiet", "--bare", "--initial-branch=main", folder)
    for args in (["add", "--all"], ["commit", "--quiet", "--message=Snapshot"]):
        git("--git-dir", folder, "--work-tree", ROOT, *args, cwd=ROOT)
    return folder.as_uri()


def copy_valid(name="valid.profraw"):
    return Path(shutil.copy(VALID, name))


def copy_cut(name="cut.profraw"):
    Path(name).write_bytes(VALID.read_bytes()[:200])
    return Path(name)


def check_and_convert(program):
    assert "ok: raw v10" in run(program, "check", copy_valid()).stdout
    assert "error[truncated]" in run(program, "check", copy_cut(), status=1).stdout
    run(program, "convert", "valid.profraw", "--to", "indexed", "--llvm", "14", "-o", "out.profdata")
    assert "ok: indexed v7" in run(program, "check", "--llvm", "14", "out.profdata").stdout


def needed_libraries(program):
    lines = run("readelf", "--dynamic", program).stdout.splitlines()
    return {line.split("[")[1].rstrip("]") for line in lines if "(NEEDED)" in line}
