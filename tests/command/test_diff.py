import json
import os
import pty
import re
import subprocess

import pytest
from support.command import CORPUS, FIELD, PROFVET, ROOT, profvet, read_terminal, write
from support.reports import instr

LISTS = ("changed", "lost", "gained", "cooled", "heated")


def diff(*args, **options):
    return json.loads(profvet("diff", "--format", "json", *args, **options).stdout)


def names(report):
    return {kind: [each["name"] for each in report[kind]] for kind in LISTS if report[kind]}


def test_every_kind_of_change_is_ranked_by_weight():
    instr("a", {"edit": [5], "grown": [10], "old1": [1], "old2": [4], "down": [50], "up": [10], "same": [20]})
    instr("b", {("edit", 2): [5], "grown": [5, 5], "new": [5], "down": [20], "up": [40], "same": [20]})
    report = diff("a", "b")
    assert names(report) == {
        "changed": ["grown", "edit"],
        "lost": ["old2", "old1"],
        "gained": ["new"],
        "cooled": ["down"],
        "heated": ["up"],
    }
    assert (report["overlap_percent"], report["stale_percent"], report["stale_count"]) == (50, 20, "20")
    assert report["lost"][0] == {"name": "old2", "demangled": "old2", "base": {"hash": "1", "count": "4", "percent": 4}}
    assert names(diff("a", "b", "--top", 1))["lost"] == ["old2"]
    assert "and 1 more" in profvet("diff", "a", "b", "--top", 1).stdout


def test_a_longer_run_is_no_change():
    report = diff(instr("a", {"f": [1, 2], "g": [4]}), instr("b", {"f": [3, 6], "g": [12]}))
    assert (names(report), report["overlap_percent"], report["new"]["total_count"]) == ({}, 100, "21")


def test_records_of_one_name_pair_by_hash_first():
    report = diff(instr("a", {("f", 1): [1], ("f", 2): [1]}), instr("b", {("f", 2): [1], ("f", 3): [1]}))
    assert [(each["base"]["hash"], each["new"]["hash"]) for each in report["changed"]] == [("1", "3")]


def test_sample_overlap_goes_down_into_callees():
    write("a", "f:100:0\n 1: 10 t:10\n 2: 20\n 3: x:30\n  1: 30\n 3: y:40\n  1: 40\n")
    write("b", "f:100:0\n 2: 25\n 2.1: 5\n 3: y:50\n  1: 35\n  2: 15\n 4: x:20\n  1: 20\n")
    assert diff("a", "b")["overlap_percent"] == pytest.approx(20 + 35)


def test_contexts_are_functions_of_their_own():
    write("a", "[main:1 @ _Z1fv]:10:0\n 1: 10\n[main:2 @ _Z1fv]:10:0\n 1: 10\n")
    write("b", "[main:1 @ _Z1fv]:10:0\n 1: 10\n")
    assert [each["demangled"] for each in diff("a", "b")["lost"]] == ["main:2 @ f()"]


def test_a_lost_function_that_is_still_sampled_is_not_stale():
    write("a", "main:10:0\n 1: 10\nf:60:0\n 1: 60\ng:30:0\n 1: 30\n")
    write("b", "main:70:0\n 1: 10\n 2: f:60\n  1: 60\n")
    report = diff("a", "b")
    assert [(each["name"], each.get("still_sampled"), "new" in each) for each in report["lost"]] == [
        ("f", True, False),
        ("g", None, False),
    ]
    assert report["stale_count"] == "30"
    text = profvet("diff", "a", "b").stdout
    assert "in 1 of 3 functions" in text
    assert "f  (still sampled, so not stale)" in text


def test_a_name_is_preferred_to_its_md5():
    pair = (FIELD / "sample-md5.extbin", FIELD / "sample-second.prof")
    assert names(diff(*pair))["heated"] == names(diff(*pair[::-1]))["cooled"] == ["work"]


@pytest.mark.parametrize("folder", ["indexed", "extbinary", "gcov"])
def test_each_real_profile_equals_itself(folder):
    paths = sorted((CORPUS / folder).iterdir())
    assert paths
    for path in paths:
        report = diff(path, "-", stdin=path.read_bytes())
        assert (names(report), report["overlap_percent"]) == ({}, 100), path


def test_demangling():
    # Each template argument repeats the one before it twice, so that the whole would take gigabytes.
    bomb = "_Z1f1AIiiE" + "".join(f"S_IS{digit}_S{digit}_E" for digit in "0123456789ABCDEFGHIJKLMNOPQRSTUVWX")
    readable = {
        "_ZN2ui6layoutEi": "ui::layout(int)",
        "src/a.cc;_ZL4stepv": "src/a.cc;step()",
        "_ZN4core3fmt5write17h0123456789abcdefE": "core::fmt::write",
        "_RNvNtCs1234_7mycrate3foo3bar": "mycrate::foo::bar",
        "_Znot": "_Znot",
        bomb: bomb,
    }
    report = diff(instr("a", dict.fromkeys(readable, (1,))), instr("b", {"f": [1]}))
    assert {each["name"]: each["demangled"] for each in report["lost"]} == readable


def test_long_names_are_shortened_for_people():
    long = "_ZN2ui6layoutE" + "Pi" * 20
    text = profvet("diff", instr("a", {long: [1], "x" + "é" * 100: [1]}), instr("b", {"f": [1]})).stdout
    assert "  ui::layout(...)\n" in text
    assert "  x" + "é" * 79 + "...\n" in text


def test_a_directory_is_the_sum_of_its_files():
    instr("runs/1", {"f": [1]})
    instr("runs/2", {"g": [2]})
    assert names(diff("runs", instr("all", {"f": [1], "g": [2]}))) == {}


def on_a_terminal(*args, **environment):
    reader, writer = pty.openpty()
    with subprocess.Popen([PROFVET, *args], stdout=writer, env={**os.environ, "TERM": "xterm", **environment}):
        os.close(writer)
    return read_terminal(reader).decode()


def test_bars_and_colour_only_on_a_terminal():
    pair = (instr("a", {"f": [80], "g": [20]}), instr("b", {"h": [1]}))
    plain = on_a_terminal("diff", *pair, NO_COLOR="1")
    assert [len(bar) for bar in re.findall("█+", plain)] == [13, 4, 16]
    assert "\x1b" not in plain
    assert "\x1b[" in on_a_terminal("diff", *pair, NO_COLOR="")
    assert not re.search("[█\x1b]", profvet("diff", *pair).stdout)


def test_exit_codes():
    good = FIELD / "tally-ir.profraw"
    assert "warning[mixed-kinds]" in profvet("diff", good, FIELD / "tally-v10.profraw").stderr
    assert "error[mixed-kinds]" in profvet("diff", good, FIELD / "sample.prof", status=1).stderr
    assert "error[truncated]" in profvet("diff", good, FIELD / "cut-in-counters.profraw", status=1).stderr
    assert "error[io]" in profvet("diff", "absent", good, status=2).stderr
    assert "two profiles" in profvet("diff", good, status=2).stderr
    assert names(diff(FIELD / "sample-no-functions.extbin", FIELD / "sample.prof")) == {"gained": ["work", "leaf"]}


def test_the_example_in_the_manual():
    page = (ROOT / "docs/diff.md").read_text()
    command, output = re.search(r"```console\n\$ profvet (.*?)\n(.*?)```", page, re.DOTALL).groups()
    assert profvet(*command.split(), cwd=FIELD).stdout == output
