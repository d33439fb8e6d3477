"""Runs the installed LLVM releases."""

import os
import shutil
from pathlib import Path

import pytest
from support.command import run

# The releases that Debian 12 carries. ci/common.sh installs the same list.
RELEASES = (13, 14, 15, 16, 19, 22)


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def llvm(release, tool, *args, status=0):
    name = f"{tool}-{release}"
    if not shutil.which(name):
        missing(name)
    return run(name, *args, status=status)


def require_profile_runtime(release):
    resources = Path(llvm(release, "clang", "-print-resource-dir").stdout.strip())
    if not any(resources.glob("lib/*/libclang_rt.profile*.a")):
        missing(f"clang {release}'s profile runtime")


def compiled_with_profile(release, source, *flags):
    """The IR of a source file, with the profile's counts attached. A record that clang cannot use is a failure."""
    strict = ("-Werror", "-Wprofile-instr-missing", "-Wprofile-instr-unprofiled")
    return llvm(release, "clang", *strict, *flags, "-S", "-emit-llvm", source, "-o", "-").stdout
