"""The examples build and run against the library, however a project finds it."""

import re
import shlex
from pathlib import Path

import pytest
from installing import cmake_build, copy_cut, copy_valid, environment, needed_libraries
from support.command import ROOT, run, write
from support.counts import counters

EXAMPLES = ROOT / "docs/examples"
NAMES = ("validate", "merge", "gate")


def use_examples(folder, shared, env=None):
    for name in NAMES:
        assert ("libprofvet.so.0" in needed_libraries(f"{folder}/{name}")) == shared
    run(f"{folder}/validate", copy_valid(), env=env)
    assert "truncated" in run(f"{folder}/validate", copy_cut(), status=1, env=env).stderr
    run(f"{folder}/merge", "sum.profdata", "valid.profraw", "valid.profraw", env=env)
    once = counters("valid.profraw")
    assert once
    assert counters("sum.profdata") == {name: [2 * count for count in counts] for name, counts in once.items()}
    write("old.proftext", "main\n1\n1\n70\n\nedited\n2\n1\n30\n")
    write("new.proftext", "main\n1\n1\n70\n\nedited\n3\n1\n30\n")
    assert run(f"{folder}/gate", "old.proftext", "new.proftext", "30", env=env).stdout == ""
    assert run(f"{folder}/gate", "old.proftext", "new.proftext", "29", status=1, env=env).stdout == "edited\n"


def project(finding, target, checks=""):
    lines = ["cmake_minimum_required(VERSION 3.16)", "project(consumer C)", finding, checks]
    for name in NAMES:
        lines += [f'add_executable({name} "{EXAMPLES}/{name}.c")', f"target_link_libraries({name} PRIVATE {target})"]
    return write("source/CMakeLists.txt", "\n".join(lines)).parent


@pytest.mark.parametrize("shared", [True, False])
def test_pkg_config(prefix, shared):
    (description,) = prefix.rglob("profvet.pc")
    env = environment(PKG_CONFIG_PATH=description.parent, LD_LIBRARY_PATH=description.parents[1])
    flags = run("pkg-config", "--cflags", "--libs", *([] if shared else ["--static"]), "profvet", env=env).stdout
    for name in NAMES:
        run("cc", EXAMPLES / f"{name}.c", "-o", name, *([] if shared else ["-static"]), *shlex.split(flags))
    use_examples(".", shared, env)


@pytest.mark.parametrize(("target", "shared"), [("profvet::profvet", True), ("profvet::static", False)])
def test_find_package(prefix, target, shared):
    twice = "find_package(profvet 0.1 REQUIRED)\n" * 2
    cmake_build(project(twice, target), "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    use_examples("build", shared)


def test_fetch_content(url):
    finding = f"""
        include(FetchContent)
        FetchContent_Declare(profvet GIT_REPOSITORY {url} GIT_TAG main)
        FetchContent_MakeAvailable(profvet)"""
    checks = """
        if(TARGET profvet OR TARGET profvet-generate OR CMAKE_BUILD_TYPE OR CMAKE_EXPORT_COMPILE_COMMANDS)
            message(FATAL_ERROR "profvet added more than its library")
        endif()"""
    cmake_build(project(finding, "profvet::profvet", checks), "build", "-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=")
    use_examples("build", shared=False)

    sought = re.findall(r"^PROFVET_(\w+)_LIBRARY:", Path("build/CMakeCache.txt").read_text(), re.M)
    assert set(sought) == {"z", "md", "yaml"}
    flags = dict(re.findall(r"^C_(\w+) =(.*)", Path("build/CMakeFiles/validate.dir/flags.make").read_text(), re.M))
    assert (flags["FLAGS"].split(), flags["DEFINES"].split()) == (["-O0"], [])
    assert not list(Path("build").rglob("CTestTestfile.cmake"))
    run("cmake", "--install", "build", "--prefix", "installed")
    assert not Path("installed").exists()
