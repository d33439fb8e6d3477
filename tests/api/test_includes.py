"""Includes point the right way, and ci/check-includes would tell if one did not."""

import sys

import pytest
from support.command import ROOT, run, write

CHECK = (sys.executable, "-B", ROOT / "ci/check-includes")
FOLDERS = {
    "lib": "include/profvet os core model demangle formats/versions formats/instr_shared formats/raw formats/sample "
    "merge transform analysis api",
    "convert": "util os print/report args input job commands/show",
}


def write_tree_with(path, header):
    for tree, folders in FOLDERS.items():
        for folder in folders.split():
            write(f"{tree}/{folder}/x.h", "")
    write("lib/os/md5.h", "")
    write("lib/os/win32.h", "")
    write(path, f"\n#include {header}\n")


def test_the_tree_passes():
    assert run(*CHECK).stderr == ""


@pytest.mark.parametrize(
    ("path", "header", "words"),
    [
        ("lib/core/a.c", '"model/x.h"', "core is not above model"),
        ("lib/core/a.c", '"../model/x.h"', "core is not above model"),
        ("lib/core/a.c", "<model/x.h>", "core is not above model"),
        ("lib/os/a.c", '"core/x.h"', "os is not above core"),
        ("lib/demangle/a.c", '"model/x.h"', "demangle is not above model"),
        ("lib/formats/versions/a.c", '"formats/instr_shared/x.h"', "formats/versions is not above formats/instr"),
        ("lib/formats/instr_shared/a.c", '"formats/raw/x.h"', "formats/instr_shared is not above formats/raw"),
        ("lib/formats/indexed/a.c", '"../raw/x.h"', "formats/indexed is not above formats/raw"),
        ("lib/formats/raw/a.h", '"formats/sample/x.h"', "formats/raw is not above formats/sample"),
        ("lib/formats/sample/a.c", '"formats/instr_shared/x.h"', "formats/sample is not above formats/instr_shared"),
        ("lib/formats/raw/deeper/a.c", '"merge/x.h"', "formats/raw is not above merge"),
        ("lib/merge/a.c", '"transform/x.h"', "merge is not above transform"),
        ("lib/transform/a.c", '"analysis/x.h"', "transform is not above analysis"),
        ("lib/analysis/a.c", '"api/x.h"', "analysis is not above api"),
        ("lib/include/profvet/a.h", '"core/x.h"', "include is not above core"),
        ("lib/api/a.c", '"../../convert/job/x.h"', "only its own headers"),
        ("lib/core/a.c", "<unistd.h>", "only lib/os/*.c"),
        ("lib/os/a.h", "<unistd.h>", "only lib/os/*.c"),
        ("lib/formats/raw/a.c", "<zlib.h>", "only lib/core/zlib_stream.c"),
        ("lib/core/a.c", "<md5.h>", "only lib/os/md5_linux.c"),
        ("convert/main.c", '"core/x.h"', "only its own headers"),
        ("convert/job/a.c", '"../../lib/core/x.h"', "only its own headers"),
        ("convert/job/a.c", '"commands/show/x.h"', "job is not above commands"),
        ("convert/print/report/a.c", '"../../args/x.h"', "print is not above args"),
        ("convert/os/a.c", '"../../lib/os/win32.h"', "only os/*_windows.c"),
        ("convert/main.c", "<malloc.h>", "only convert/os/*.c"),
        ("convert/job/a.c", "<sys/stat.h>", "only convert/os/*.c"),
        ("convert/os/a.h", "<regex.h>", "only convert/os/*.c"),
        ("convert/input/a.c", "<gelf.h>", "only convert/input/dwarf/elfutils/"),
        ("docs/examples/a.c", '"../../convert/job/x.h"', "only its own headers"),
    ],
)
def test_a_wrong_include_is_named(path, header, words):
    write_tree_with(path, header)
    assert run(*CHECK, ".", status=1).stderr.startswith(f"{path}:2: includes {header[1:-1]}, but {words}")


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("lib/api/a.c", '"os/x.h"'),
        ("lib/merge/a.c", '"formats/sample/x.h"'),
        ("lib/formats/sample/a.c", '"formats/versions/x.h"'),
        ("lib/os/a.c", "<unistd.h>"),
        ("convert/util/a.c", "<profvet/x.h>"),
        ("convert/commands/a.c", '"commands/show/x.h"'),
        ("docs/examples/a.c", "<profvet/x.h>"),
    ],
)
def test_a_right_include_passes(path, header):
    write_tree_with(path, header)
    assert run(*CHECK, ".").stderr == ""


@pytest.mark.parametrize("path", ["lib/extra/a.c", "lib/formats/extra/a.c", "lib/formats/a.h", "convert/extra/a.c"])
def test_a_file_outside_every_layer_is_named(path):
    write(path, "")
    assert run(*CHECK, ".", status=1).stderr.startswith(f"{path}: is in no layer")
