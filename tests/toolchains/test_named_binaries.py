"""--binary with several programs, with folders of them, and with damaged profiles."""

import re
import shutil
from pathlib import Path

import pytest
from support.command import profvet, run, write
from support.reports import check, findings, only, rules
from test_binary_builds import COVERAGE, build, train

WITHOUT = "binary-without-profile"


def program(name, *flags):
    Path("bin/deep").mkdir(parents=True, exist_ok=True)
    function = Path(name).name
    source = f"int {function}(void) {{ return 0; }} int main(void) {{ return {function}(); }}"
    return build(22, name, source, *COVERAGE, *flags)


@pytest.mark.parametrize("way", ["build IDs", "no build IDs", "text", "each", "max-stale"])
def test_a_binary_that_wrote_nothing_is_a_warning(way):
    flags = ["-Wl,--build-id=none"] * (way == "no build IDs")
    first, second = program("first", *flags), program("second", *flags)
    named = ["--binary", first, "--binary", second, *{"each": ["--each"], "max-stale": ["--max-stale=0"]}.get(way, [])]

    def add_run(name):
        Path("runs").mkdir(exist_ok=True)
        profvet("convert", train(name, f"{name}.raw"), "--to", "text" if way == "text" else "raw", "-o", f"runs/{name}")

    add_run(first)
    assert "profile of second;" in only(WITHOUT, "runs", *named, status=0)
    assert rules("runs", *named, "--fail-on=warning", status=1) == [WITHOUT]
    add_run(second)
    assert WITHOUT not in rules("runs", *named)


def test_a_program_of_main_alone_is_known_by_that():
    build(22, "small", "int main(void) { return 0; }", *COVERAGE, "-Wl,--build-id=none")
    build(22, "libpart.so", "int part(void) { return 0; }", *COVERAGE, "-shared", "-fPIC")
    assert "libpart.so" in only(WITHOUT, train("small"), "--binary", "small", "--binary", "libpart.so", status=0)


def test_a_folder_stands_for_its_instrumented_binaries():
    train(program("bin/first"), "runs/1")
    program("bin/deep/second")
    program("bin/object", "-c")
    build(22, "bin/plain", "int main(void) { return 0; }")
    write("bin/notes.txt", "no binary")
    write("bin/empty", "")
    Path("bin/link").symlink_to("deep/second")
    Path("bin/broken").symlink_to("nowhere")
    assert "bin/deep/second" in only(WITHOUT, "runs", "--binary", "bin", status=0)
    train("bin/deep/second", "runs/2")
    assert WITHOUT not in rules("runs", "--binary", "bin")
    assert "wrong-binary" in rules(train(program("third")), "--binary", "bin", status=1)

    write("bin/cut", Path("bin/first").read_bytes()[:5000])
    assert "bin/cut" in profvet("check", "runs", "--binary", "bin").stderr
    shutil.copytree("runs", "other")
    assert "no instrumented" in profvet("check", "runs", "--binary", "other", status=2).stderr


@pytest.mark.parametrize("size", [200, -9])
def test_a_damaged_file_is_traced_to_its_binary(size):
    write("cut", Path(train(program("first"))).read_bytes()[:size])
    build_id = re.search(r"Build ID: (\w+)", run("readelf", "-n", "first").stdout)[1]
    assert f"build ID {build_id}" in only("truncated", "cut")
    damage, missed = findings(check("cut", "--binary", "first", status=1))
    assert f"written by first, build ID {build_id}" in damage["message"]
    assert missed["rule"] == WITHOUT
