"""The first release's examples, built with its header and with today's, run against today's shared library."""

import re
import shlex

import pytest
from support.command import CORPUS, PROFVET, ROOT, profvet, run, write

RELEASED = ROOT / "tests/data/released/library"
LIBRARIES = (PROFVET.parent / "lib").resolve()
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (LIBRARIES.parent / "CMakeCache.txt").read_text(), re.MULTILINE))


@pytest.fixture(params=[RELEASED, ROOT / "lib/include"], ids=["released header", "current header"])
def program(request):
    """Builds an example with the library's compiler and flags, and returns the command that runs it."""
    if not (LIBRARIES / "libprofvet.so").exists():
        pytest.skip("this build has no shared library")

    def build(name):
        # A copy, so that the header beside the original is not found first.
        source = write(f"{name}.c", (RELEASED / f"{name}.c").read_text())
        compiler = [CACHE.get("CMAKE_C_COMPILER", "cc"), *shlex.split(CACHE["CMAKE_C_FLAGS"]), "-Wall", "-Werror"]
        if CACHE["PROFVET_SANITIZE"]:
            compiler.append(f"-fsanitize={CACHE['PROFVET_SANITIZE']}")
        linking = [
            *shlex.split(CACHE["CMAKE_EXE_LINKER_FLAGS"]),
            f"-L{LIBRARIES}",
            f"-Wl,-rpath,{LIBRARIES}",
            "-lprofvet",
        ]
        run(*compiler, f"-I{request.param}", source, "-o", name, *linking)
        return [*CACHE.get("CMAKE_CROSSCOMPILING_EMULATOR", "").replace(";", " ").split(), f"./{name}"]

    return build


def test_build(program):
    assert run(*program("build")).stdout == "main:130:1\n 2: 100 parse:100\n 3: square:30\n  1: 30\n"


def test_validate(program):
    validate = program("validate")
    assert run(*validate, CORPUS / "raw/v10-ir.profraw").stderr == ""
    assert "error[bad-number]" in run(*validate, write("bad", "f\n1\n1\nx\n"), status=1).stderr


def test_merge(program):
    path = CORPUS / "raw/v10-ir.profraw"
    run(*program("merge"), "ours", path, path)
    profvet("merge", "-o", "theirs", path, path)
    assert profvet("convert", "ours", "--to", "text").stdout == profvet("convert", "theirs", "--to", "text").stdout
