"""Situations that users of instrumentation profiles report, each with its right result."""

import json
import re
from pathlib import Path

import pytest
from support.command import FIELD, profvet
from support.instr import counters_of, merged

TALLY = {"classify": [10, 4], "idle": [0], "main": [1, 10, 0, 0, 0, 0]}
WHOLE = FIELD / "tally-v10.profraw"


def check(name, status):
    return profvet("check", FIELD / name, status=status).stdout


@pytest.mark.parametrize(
    ("name", "counters"),
    [
        ("tally-v7.profraw", TALLY),
        ("tally-v8.profraw", TALLY),
        ("tally-v10.profraw", TALLY),
        ("names-plain.profraw", TALLY),
        ("tally-indexed-v12.profdata", TALLY),
        ("tally-indexed-v13.profdata", TALLY),
        ("two-versions-one-file.profraw", {"main": [1, 5], "helper": [5, 2]}),
        ("swift-names.profdata", {"$s4demo4stepyyF": [7], "$s4demo4stopyyF": [2]}),
        ("swift-names.proftext", {"$s4demo4stepyyF": [7], "$s4demo4stopyyF": [2]}),
    ],
)
def test_valid_file(name, counters):
    assert ": ok: " in check(name, 0)
    assert counters_of(FIELD / name) == counters


@pytest.mark.parametrize(
    ("name", "finding"),
    [
        ("mixed-objects.profraw", r":0xe0: error\[mixed-objects\]: helper: .*byte 224.*two compiler versions"),
        ("cut-in-counters.profraw", r":0x188: error\[truncated\]: cut off in the counters: 392 of 456 bytes; .*killed"),
        ("killed-empty.profraw", r"error\[empty-file\]: .*killed"),
        ("names-overwritten-long.profraw", r":0x1a8: error\[overrun\]: .*266338304.* 28 bytes"),
        (
            "wrapped-counter.profraw",
            r"error\[implausible-count\]: classify: counter 1 at byte 360 is 18446744073709551611",
        ),
    ],
)
def test_file_that_every_command_refuses(name, finding):
    assert re.search(finding, check(name, 1))
    assert re.search(finding, profvet("convert", FIELD / name, "--to", "indexed", "-o", "out", status=1).stderr)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("name", "finding", "counters"),
    [
        (
            "continuous-value-sites.profraw",
            r"\[missing-value-data\]: .*continuous mode",
            {"main": [9, 1], "vp.c;l": [6], "vp.c;g": [3]},
        ),
        (
            "wrapped-counter.profdata",
            r"\[implausible-count\]: classify: counter 1 .*18446744073709551611",
            TALLY | {"classify": [10, 2**64 - 5]},
        ),
        ("instr-bom.proftext", r"\[byte-order-mark\]: .*byte 0", {"step": [8, 3]}),
    ],
)
def test_file_that_fails_check_and_merges_with_a_warning(name, finding, counters):
    assert re.search("error" + finding, check(name, 1))
    assert re.search("warning" + finding, profvet("merge", FIELD / name, "-o", "out").stderr)
    assert counters_of("out") == counters


def test_two_raw_versions_merge():
    doubled = {name: [2 * count for count in counts] for name, counts in TALLY.items()}
    assert merged(FIELD / "tally-v7.profraw", FIELD / "tally-v8.profraw") == doubled


@pytest.mark.parametrize(("release", "version"), [(13, 7), (14, 7), (15, 8), (16, 9), (19, 12)])
def test_new_profile_for_an_older_compiler(release, version):
    source = FIELD / "tally-indexed-v13.profdata"
    assert f"--to indexed --llvm {release}" in profvet("check", "--llvm", release, source, status=1).stdout
    warning = profvet("convert", source, "--to", "indexed", "--llvm", release, "-o", "out").stderr
    assert re.search(r"warning\[hash-meaning\]: main: .*0x02c203e9a1eedd21", warning)
    assert f"indexed v{version}," in profvet("check", "--llvm", release, "out").stdout
    functions = json.loads(profvet("convert", "out", "--to", "json").stdout)["functions"]
    assert {function["name"]: int(function["hash"]) for function in functions}["main"] == 0x02C203E9A1EEDD21
    assert counters_of("out") == TALLY


@pytest.mark.parametrize("options", [(), ("--llvm", 22)])
def test_hashes_of_clang_19_keep_their_version(options):
    profvet("merge", *options, FIELD / "tally-indexed-v12.profdata", "-o", "out")
    assert "indexed v12," in profvet("check", "out").stdout


@pytest.mark.parametrize("name", ["cut-in-counters.profraw", "killed-empty.profraw"])
def test_a_lost_input_is_counted(name):
    assert "1 of 2 inputs lost" in profvet("merge", "--failure-mode=all", FIELD / name, WHOLE, "-o", "out").stderr
    assert counters_of("out") == TALLY


@pytest.mark.parametrize(("order", "kept"), [("ab", [5, 3]), ("ba", [900, 400, 100])])
def test_counter_mismatch_names_both_files(order, kept):
    paths = [FIELD / f"mismatch-{letter}.proftext" for letter in order]
    profvet("check", *paths)
    (warning,) = profvet("merge", *paths, "-o", "out").stderr.splitlines()
    for part in ("warning[count-conflict]: pick:", "[5,3]", "[900,400,100]", *map(str, paths)):
        assert part in warning
    assert counters_of("out") == {"pick": kept}


def test_overflow_saturates_and_says_so():
    assert "18446744073709551000" in check("overflow-a.proftext", 1)
    check("overflow-b.proftext", 0)
    done = profvet("merge", FIELD / "overflow-a.proftext", FIELD / "overflow-b.proftext", "-o", "out")
    assert "warning[overflow]: spin: counter overflow" in done.stderr
    assert counters_of("out") == {"spin": [2, 2**64 - 3]}


@pytest.mark.parametrize(
    ("name", "kind"), [("tally-single-byte.profraw", "single-byte"), ("tally-v10.profraw", "front-end")]
)
def test_incompatible_kinds_are_refused_by_name(name, kind):
    paths = [FIELD / "tally-ir.profraw", FIELD / name]
    profvet("check", *paths)
    error = profvet("merge", *paths, "-o", "out", status=1).stderr
    assert re.search(rf"{name}: error\[mixed-kinds\]: .*{kind}.*tally-ir.profraw is IR-level", error)
    assert not Path("out").exists()


def test_two_programs_merge_with_a_note():
    done = profvet("merge", FIELD / "program-a.profraw", FIELD / "program-b.profraw", "-o", "out", "--verbose")
    assert re.search(r"note\[several-builds\]: main: .*two different build IDs", done.stderr)
    assert counters_of("out") == {"main": [2], "one": [1]}
