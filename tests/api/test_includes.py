"""Includes point the right way, and ci/check-includes would tell if one did not."""

import sys

import pytest
from support.command import ROOT, run, write

CHECK = (sys.executable, "-B", ROOT / "ci/check-includes")


def test_the_tree_passes():
    assert run(*CHECK).stderr == ""


@pytest.mark.parametrize(
    ("path", "header", "words"),
    [
        ("lib/core/a.c", '"model/x.h"', "core is not above model"),
        ("lib/core/a.c", '"../model/x.h"', "core is not above model"),
        ("lib/core/a.c", "<model/x.h>", "core is not above model"),
        ("lib/instr/a.h", '"sample/x.h"', "instr is not above sample"),
        ("lib/sample/a.c", '"instr/x.h"', "sample is not above instr"),
        ("lib/merge/a.c", '"api/x.h"', "merge is not above api"),
        ("lib/include/a.h", '"core/x.h"', "include is not above core"),
        ("lib/api/a.c", '"../../convert/x.h"', "api is not above convert"),
        ("lib/extra/a.c", "<stdio.h>", "lib/extra is no known layer"),
        ("lib/api/a.c", "<unistd.h>", "only lib/core/os*.c"),
        ("lib/instr/a.c", "<zlib.h>", "only compress.c"),
        ("convert/main.c", '"core/x.h"', "only its own headers"),
        ("convert/job/a.c", '"../../lib/core/x.h"', "only its own headers"),
        ("convert/job/a.c", '"show/x.h"', "job is not above show"),
        ("convert/compare/a.c", '"../show/x.h"', "compare is not above show"),
        ("convert/extra/a.c", "<stdio.h>", "convert/extra is no known layer"),
        ("convert/main.c", "<malloc.h>", "only convert/os/*.c"),
        ("convert/job/a.c", "<sys/stat.h>", "only convert/os/*.c"),
        ("convert/os/a.h", "<regex.h>", "only convert/os/*.c"),
        ("convert/show/a.c", "<gelf.h>", "only convert/elf/"),
        ("docs/examples/a.c", '"../../convert/x.h"', "only its own headers"),
    ],
)
def test_a_wrong_include_is_named(path, header, words):
    for folder in ("core", "model", "instr", "sample", "api", "../convert", "../convert/show"):
        write(f"lib/{folder}/x.h", "")
    write(path, f"\n#include {header}\n")
    assert run(*CHECK, ".", status=1).stderr.startswith(f"{path}:2: includes {header[1:-1]}, but {words}")
