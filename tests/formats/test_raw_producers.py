"""Raw profiles of other runtimes and linkers: sound ones are read, and the rest get their cause."""

import itertools
import re
from pathlib import Path

import pytest
from support.command import CORPUS, ROOT, profvet, write
from support.raw_module import COUNTS, Module

PRODUCERS = ROOT / "tests" / "data" / "producers"
VERSIONS = range(4, 12)
LAYOUTS = [{"pointer": pointer, "order": order} for pointer in "QI" for order in "<>"]
each_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: "".join(layout.values()))


def merged_text(*args):
    return profvet("merge", "--text", *args, "-o", "-").stdout


def counts_in(*args):
    found = re.findall(
        r"^(\w+)\n# Func Hash:\n.*\n.*\n.*\n# Counter Values:\n([\d\n]+)", merged_text(*args), re.MULTILINE
    )
    return {name: [int(count) for count in counts.split()] for name, counts in found}


def times(factor):
    return {name: [factor * count for count in counts] for name, counts in COUNTS.items()}


def findings(content, status=1):
    done = profvet("check", write("in.profraw", content), status=status)
    return re.findall(r"(?:error|warning)\[([\w-]+)\]: (.*)", done.stdout + done.stderr)


def rules(content, status=1):
    return [rule for rule, _ in findings(content, status)]


def repaired(content):
    profvet("repair", write("in.profraw", content), "-o", "out.profraw")
    return counts_in("out.profraw")


@each_layout
def test_fewer_value_kinds_leave_the_record_as_it_is(layout):
    for version, last_kind in [*((version, 0) for version in VERSIONS), (10, 1), (11, 1)]:
        assert counts_in(write("in.profraw", bytes(Module(version, last_kind=last_kind, **layout)))) == COUNTS
    assert rules(bytes(Module(8, last_kind=2, **layout))) == ["bad-field"]


@each_layout
@pytest.mark.parametrize("page", [4096, 16384])
def test_apple_s_continuous_mode_is_sound(page, layout):
    for version, ir in itertools.product((5, 7, 8, 9, 10, 11), (False, True)):
        module = bytes(Module(version, page=page, ir=ir, sites=1, **layout))
        assert rules(module * 2, status=0) == []
        assert counts_in("in.profraw") == times(2)


@pytest.mark.parametrize("modules", [1, 2])
def test_runs_in_apple_s_continuous_mode_add_up(modules):
    runs = [write(f"{i}.profraw", bytes(Module(page=16384, ir=True, sites=1)) * modules) for i in range(5)]
    assert counts_in(*runs) == times(5 * modules)
    assert "Value Kinds" not in merged_text(*runs)  # as in LLVM
    profvet("merge", "--raw", *runs, "-o", "sum.profraw")
    assert merged_text("sum.profraw") == merged_text(*runs)
    assert runs[0].stat().st_size == modules * Path("sum.profraw").stat().st_size


def test_a_recorded_run_with_apple_s_padding():
    assert rules((PRODUCERS / "darwin-continuous-ir.profraw").read_bytes(), status=0) == []


@pytest.mark.parametrize("size", [4096, 16384])
def test_a_tail_of_zeros_is_not_page_padding(size):
    assert rules(bytes(Module(ir=True, sites=1)).ljust(size, b"\0")) == ["value-data"]


@each_layout
@pytest.mark.parametrize(
    "gaps",
    [
        {"counters": 7, "names": 3},
        {"names": 1},
        {"counters": 15, "bitmaps": 3, "names": 2},
        {"counters": 3, "bitmaps": 15, "names": 255},
        {"records": 16, "counters": 7, "names": 3},
        {"records": 8},
        {"records": 192, "counters": 63},
    ],
    ids=str,
)
def test_linker_padding_is_named_and_repaired(gaps, layout):
    for version in (5, 7, 8, 9, 10, 11):
        module = bytes(Module(version, gaps=gaps, **layout))
        assert rules(module) == ["section-padding"]
        assert repaired(bytes(Module(version, **layout)) + module * 2) == times(3)


def test_explain_shows_the_counters_after_their_gap():
    module = write("in.profraw", bytes(Module(gaps={"counters": 7, "names": 3})))
    listed = re.findall(r"counter = (\d+)", profvet("explain", module, status=1).stdout)
    assert listed == [str(count) for counts in COUNTS.values() for count in counts]


def test_gaps_before_counters_and_bitmaps_alone_are_sound():
    assert counts_in(write("in.profraw", bytes(Module(gaps={"counters": 7, "bitmaps": 3})))) == COUNTS


def test_zeros_after_the_records_are_padding_only_on_windows():
    windows = bytes(Module(gaps={"counters": 7}, records_tail=16))
    assert rules(windows) == ["section-padding"]
    assert repaired(windows) == COUNTS
    assert rules(bytes(Module(records_tail=16))) == ["missing-name"]


def test_zeros_over_names_are_not_padding():
    module = bytes(Module(gaps={"names": 3}))
    for damaged in (module.replace(b"half", b"hulf"), module.replace(b"\x0e\0next\1", b"\0\0\0\0\0\x09\0")):
        assert rules(damaged) == ["missing-name"]
        profvet("repair", "in.profraw", "-o", "out.profraw", status=1)


@each_layout
@pytest.mark.parametrize("ir", [False, True])
def test_a_runtime_of_another_release_is_named_and_repaired(ir, layout):
    for runtime, compiler in itertools.permutations((7, 8, 10, 11), 2):
        module = bytes(Module(runtime, compiler, ir=ir, **layout))
        [(rule, message)] = findings(module)
        assert rule == "runtime-mismatch"
        assert re.findall(r"raw v(\d+)", message) == [str(runtime), str(compiler)]
        assert repaired(module) == COUNTS


def test_a_damaged_version_word_is_not_blamed_on_the_runtime():
    module = bytes(Module(10))
    assert "runtime-mismatch" not in rules(module[:8] + b"\x09" + module[9:])


def test_value_sites_of_misread_records_stay_empty():
    assert repaired((bytes(Module(8, 10, sites=1)) + b"\1" * 24) * 2) == times(2)
    assert merged_text("out.profraw").count("# NumValueSites:\n1\n0\n") == len(COUNTS)


@pytest.mark.parametrize("fill", [b"\xff", b"\xcd", b" ", b"\xaa\x55", b"\xde\xad\xbe\xef", b"\0\0\0\1"])
@pytest.mark.parametrize("sites", [0, 1])
def test_a_buffer_s_fill_is_named(fill, sites):
    buffer = bytes(Module(ir=True, sites=sites)) + fill * 101
    for content in (buffer, buffer * 2):
        [(rule, message)] = findings(content)
        assert rule == "trailing-data"
        assert "fill" in message
    assert repaired(buffer) == COUNTS


@pytest.mark.parametrize("longer", ["v10-fe", "v10-ir"])
def test_two_writers_are_blamed_only_for_the_end_of_a_profile(longer):
    module = bytes(Module())
    assert rules(module + (CORPUS / "raw" / f"{longer}.profraw").read_bytes()[len(module) :]) == ["two-writers"]
    assert rules(module + bytes(range(1, 65))) == ["trailing-data"]
    whole = (CORPUS / "raw" / f"{longer}.profraw").read_bytes()
    assert rules(whole[:16] + bytes(112) + whole[128:]) == ["trailing-data"]


def test_only_check_warns_of_a_shared_counter():
    [(rule, message)] = findings((PRODUCERS / "weak-counted-twice.profraw").read_bytes(), status=0)
    assert rule == "shared-counter"
    assert re.match(r"hook: .*counted twice", message)
    assert counts_in("in.profraw")["hook"] == [10]
    assert profvet("merge", "in.profraw", "-o", "sum.profdata").stderr == ""
