"""A C and a C++ program use the shared library. They are built for the host, so cross builds leave this out."""

import re
from pathlib import Path

from support.command import PROFVET, ROOT, run, write


def build(compiler, standard, source):
    libraries = PROFVET.parent / "lib"
    cache = (PROFVET.parent / "CMakeCache.txt").read_text()
    run(
        compiler,
        f"-std={standard}",
        "-Wall",
        "-Wextra",
        "-Werror",
        f"-I{ROOT}/lib/include",
        "-c",
        "-o",
        "program.o",
        source,
    )
    # The library's own compiler knows the sanitizer runtime that it needs.
    linker = re.findall(r"^CMAKE_C_COMPILER:\w+=(.+)$", cache, re.MULTILINE)
    sanitize = [f"-fsanitize={value}" for value in re.findall(r"^PROFVET_SANITIZE:\w+=(.+)$", cache, re.MULTILINE)]
    run(
        *linker,
        *sanitize,
        "-o",
        "program",
        "program.o",
        f"-L{libraries}",
        f"-Wl,-rpath,{libraries}",
        "-lprofvet",
        "-lstdc++",
    )


def test_the_program_in_the_manual_runs():
    (source,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.DOTALL)
    build("cc", "c99", write("manual.c", source))
    assert run("./program", write("in", "main\n1\n1\n5\n\nf\n1\n1\n1\n\nmain\n2\n1\n7\n")).stdout == "5\n7\n"


def test_a_cplusplus_program_runs():
    build("c++", "c++11", Path(__file__).with_name("from_cplusplus.cpp"))
    assert run("./program", write("in", "f\n1\n1\n1\n\nmain\n1\n2\n5\n7\n")).stdout == "12\n"
    assert run("./program", write("in", ""), status=1).stderr == "empty-file\n"
