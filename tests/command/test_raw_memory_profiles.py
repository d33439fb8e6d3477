"""What each command does with a raw memory profile, with its binary and without."""

import json
import re
import shlex
from pathlib import Path

import pytest
from support.command import CORPUS, profvet, write
from support.reports import check, only, rules


def raw(name):
    return CORPUS / "memprof-raw" / f"{name}.memprofraw"


def binary(name):
    return CORPUS / "memprof-binaries" / f"{name}.debug"


RAW, BINARY, OTHER = raw("v5"), binary("v5"), binary("v5-histogram")
WITH_BINARY = f"--profiled-binary={BINARY}"
# What corpus/sources/pantry.c allocates with the argument 20.
BYTES_BY_STACK = {
    "main": len("20\0"),
    "main;build;new_shelf;take": 24,
    "main;build;build;new_shelf;take": 2 * 24,
    "main;build;build;build;new_shelf;take": 24,
    "main;count_stock;take": 10 * 20 + 10 * 40 + 21,
    "main;count_stock": 2 * (10 * 20 + 10 * 40 + 21),
}


def folded(*args):
    lines = profvet("convert", *args, "--to=folded").stdout.splitlines()
    return {stack: int(size) for stack, size in map(str.split, lines)}


@pytest.mark.parametrize("name", ["v1", "v2", "v3", "v4", "v5", "v5-histogram"])
def test_each_version_gives_the_bytes_that_the_program_allocates(name):
    found = folded(raw(name), "--profiled-binary", binary(name))
    found.pop("by_label", None)  # qsort decides how often it is called
    assert found == BYTES_BY_STACK


def test_check_needs_no_binary_and_claims_no_functions():
    assert profvet("check", RAW).stdout.endswith(": ok: memprof-raw v5, 11 stacks of addresses\n")
    assert check(RAW)["files"][0]["unresolved_stacks"] == 11
    resolved = check(RAW, WITH_BINARY)["files"][0]
    assert (resolved["functions"], "unresolved_stacks" in resolved) == (6, False)


@pytest.mark.parametrize("policy", ["--min-functions=6", "--min-total-count=2000"])
def test_a_policy_asks_for_the_binary(policy):
    assert only("needs-profiled-binary", RAW, policy).endswith("pass --profiled-binary")
    assert rules(RAW, policy, WITH_BINARY) == []


@pytest.mark.parametrize(
    "command", ["merge -o out", "convert --to=indexed -o out", "convert --to=json", "show --memory", f"diff {RAW}"]
)
def test_without_the_binary_nothing_is_written(command):
    done = profvet(*command.split(), RAW, status=1)
    assert re.search(r"error\[needs-profiled-binary\].*--profiled-binary", done.stderr)
    assert (done.stdout, Path("out").exists()) == ("", False)


@pytest.mark.parametrize("option", ["--profiled-binary", "--binary"])
def test_a_binary_of_another_build_is_an_error(option):
    assert re.search("build ID [0-9a-f]{40}.*build ID [0-9a-f]{40}", only("wrong-binary", RAW, option, OTHER))
    assert rules(RAW, option, BINARY) == []


@pytest.mark.parametrize("command", ["merge -o out", "convert --to=indexed -o out", "show --memory", "diff empty"])
def test_the_binary_of_a_run_without_stacks_is_not_called_ignored(command):
    whole = RAW.read_bytes()
    blocks_at = int.from_bytes(whole[32:40], "little")
    dump = bytearray(whole[:blocks_at] + bytes(16))
    dump[16:24] = len(dump).to_bytes(8, "little")
    dump[40:48] = (blocks_at + 8).to_bytes(8, "little")
    Path("empty").write_bytes(dump)
    assert "ignored-option" not in profvet(*command.split(), "empty", WITH_BINARY).stderr


def test_the_binary_is_called_ignored_without_a_raw_memory_profile():
    profvet("merge", RAW, WITH_BINARY, "-o", "indexed")
    assert "--profiled-binary is for raw memory" in profvet("merge", "indexed", WITH_BINARY, "-o", "out").stderr


def test_what_a_binary_cannot_judge_is_warned_of():
    profvet("merge", RAW, WITH_BINARY, "-o", "indexed")
    for path in ("indexed", raw("v2")):
        assert "no build IDs" in only("ignored-option", path, "--binary", OTHER, status=0)
    assert "no hashes" in only("ignored-option", "indexed", "--binary", OTHER, "--max-stale=5", status=0)


def test_diff_compares_two_runs_of_a_program():
    report = json.loads(profvet("diff", "--format=json", RAW, raw("v5-dumps"), WITH_BINARY).stdout)
    assert 50 < report["memory"]["overlap_percent"] < 100
    assert report["memory"]["stale_bytes"] == "0"


def test_a_named_binary_without_a_profile_is_warned_of():
    assert str(OTHER) in only("binary-without-profile", RAW, "--binary", BINARY, "--binary", OTHER, status=0)


def test_versions_without_build_ids_refuse_what_cannot_be_their_binary():
    assert "-no-pie" in only("wrong-binary", raw("v2"), WITH_BINARY)
    assert "is that the profiled binary" in only("needs-profiled-binary", raw("v1"), "--profiled-binary", binary("v3"))


@pytest.mark.parametrize(
    ("path", "words"),
    [("absent", "No such file"), (RAW, "no ELF"), (CORPUS / "objects" / "elf32.elf", "no debug info")],
)
def test_a_binary_of_no_use_is_named(path, words):
    assert re.search(
        f"{path}: .*{words}", profvet("merge", RAW, "--profiled-binary", path, "-o", "out", status=1).stderr
    )


def test_built_by_leaves_out_the_runs_of_other_builds():
    done = profvet("merge", raw("v4"), RAW, raw("v1"), WITH_BINARY, "--built-by", BINARY, "-o", "chosen")
    assert "left out 2 of 3 inputs" in done.stderr
    profvet("merge", RAW, WITH_BINARY, "-o", "alone")
    assert Path("chosen").read_bytes() == Path("alone").read_bytes()


def test_every_run_counts_on_any_number_of_threads():
    for number in range(5):
        write(f"runs/{number}", RAW.read_bytes())
    for threads in (1, 3):
        profvet("merge", "-j", threads, "runs", WITH_BINARY, "-o", f"sum{threads}")
    assert Path("sum1").read_bytes() == Path("sum3").read_bytes()
    assert sum(folded("sum1").values()) == 5 * sum(folded(RAW, WITH_BINARY).values())


def test_the_command_that_check_suggests_names_the_binary():
    assert "--profiled-binary PROGRAM" in only("llvm-release", RAW, "--llvm=19")
    write("run", RAW.read_bytes())
    _, *command = shlex.split(only("llvm-release", "run", "--llvm=19", WITH_BINARY).partition("to mend it: ")[2])
    profvet(*command)
    assert rules(command[-1], "--llvm=19", "--for-compiler") == []


def test_repair_needs_no_binary():
    write("cut", RAW.read_bytes()[:-30])
    assert "kept the allocations of 10 stacks" in profvet("repair", "cut", "-o", "kept").stderr
    kept, whole = folded("kept", WITH_BINARY), folded(RAW, WITH_BINARY)
    assert all(size <= whole[stack] for stack, size in kept.items())
    assert len(kept) >= len(whole) - 1


def test_histograms_are_shown_and_their_loss_is_no_warning():
    words = (raw("v5-histogram"), "--profiled-binary", OTHER)
    # The runtime counts up to 255 for each 8 bytes of an allocation, and byte 8 of all twenty lists gets there.
    assert f"AccessHistogramValues: 160 {20 * 255} " in profvet("show", "--memory", *words).stdout
    assert profvet("merge", *words, "-o", "out").stderr == ""


def test_json_names_the_functions_from_the_binary():
    memory = json.loads(profvet("convert", RAW, WITH_BINARY, "--to=json").stdout)["memory"]
    assert {record["name"] for record in memory["records"]} >= {"main", "take", "count_stock"}


@pytest.mark.parametrize(
    "report", ["Recorded MIBs (incl. live on exit):\n", "Live on exit:\n", "MIB:1/3/100.00/100/100/1.00/1/1\n"]
)
def test_the_text_report_of_the_runtime_is_named(report):
    assert "print_text" in only("unknown-format", write("report", report))


def test_output_of_the_program_around_the_profile_is_named():
    write("log", b"starting\n" + RAW.read_bytes())
    assert rules("log", status=1) == ["leading-data"]
    profvet("repair", "log", "-o", "kept")
    assert folded("kept", WITH_BINARY) == folded(RAW, WITH_BINARY)
