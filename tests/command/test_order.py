"""profvet order: its output, and the page faults that it saves."""

import os
import random
from pathlib import Path

import pytest
from support.command import CORPUS, FIELD, profvet, write
from support.traces import fault_area, first_seen, scenario_traces, symbols_in, temporal_text


def order_of(traces, *options, weights=None):
    return profvet("order", *options, "-", stdin=temporal_text(traces, weights)).stdout


@pytest.mark.parametrize("seed", range(3))
def test_order_lowers_page_faults_even_of_traces_that_it_has_not_seen(seed):
    traces = scenario_traces(seed, traces=30, functions=1500, features=150)
    known, unseen = traces[:-5], traces[-5:]
    text = order_of(traces, "--num-test-traces=5")
    order = symbols_in(text)
    assert sorted(order) == sorted(first_seen(known))
    for runs in (known, unseen):
        assert fault_area(order, runs) < 0.95 * fault_area(first_seen(known), runs)
        assert fault_area(order, runs) < 0.7 * fault_area(sorted(order), runs)
    count, area = text.splitlines()[:2]
    assert count == f"# Ordered {len(order)} functions"
    assert area == f"# Total area under the page fault curve: {fault_area(order, unseen):e}"


def test_interleaved_scenarios_get_pages_of_their_own():
    """By their steps alone, the functions of the scenarios would alternate."""
    traces = [[f"{scenario}{step}" for step in range(64)] for scenario in "abcd"]
    order = symbols_in(order_of(traces))
    assert [len({name[0] for name in order[at : at + 32]}) for at in range(0, 256, 32)] == [1] * 8


def test_one_trace_is_its_own_best_order():
    trace = [f"f{number}" for number in random.Random(1).sample(range(500), 500)]
    assert symbols_in(order_of([trace + trace[:9]])) == trace


def test_heavier_trace_is_served_better():
    names = [f"f{number}" for number in range(512)]
    traces = [random.Random(seed).sample(names, 256) for seed in range(4)]
    for heavy, trace in enumerate(traces):
        weighted = symbols_in(order_of(traces, weights=[100 if at == heavy else 1 for at in range(4)]))
        assert fault_area(weighted, [trace]) < fault_area(symbols_in(order_of(traces)), [trace])


def test_format_does_not_change_the_order():
    text = write("in.proftext", temporal_text(scenario_traces(5, traces=8, functions=300)))
    profvet("merge", text, "-o", "in.profdata")
    profvet("order", "in.profdata", "-o", "out")
    assert Path("out").read_text() == profvet("order", text).stdout


def test_more_traces_than_a_merge_keeps_are_all_used():
    assert len(symbols_in(order_of([[f"f{number}"] for number in range(150)]))) == 150


def test_local_function_follows_a_comment_with_its_file():
    lines = order_of([["main", "src/a.c;helper", "-[View init:]", "odd;"]]).splitlines()
    assert lines[0] == "# Ordered 4 functions"
    assert lines[1].startswith("# Warning: Mach-O")
    assert lines[2:] == ["main", "# src/a.c", "helper", "-[View init:]", "odd;"]


def test_older_releases_put_a_colon_after_the_file():
    lines = order_of([["a.c:helper", "b.m:-[View init:]", "?f:g@@YAXXZ"]]).splitlines()
    assert lines[2:] == ["# a.c", "helper", "# b.m", "-[View init:]", "?f:g@@YAXXZ"]


def test_function_without_a_name_is_a_comment():
    text = write("in.proftext", temporal_text([["main"]]).replace("\nmain\n", "\nmain,gone\n", 1))
    profvet("merge", text, "-o", "in.profdata")
    lines = profvet("order", "in.profdata").stdout.splitlines()
    assert lines[2] == "main"
    assert lines[3].startswith("# The profile has no name")


def test_directory_and_list_stand_for_their_files():
    for name in "ab":
        write(f"runs/{name}", temporal_text([["main", name]]))
    assert sorted(symbols_in(profvet("order", "runs").stdout)) == ["a", "b", "main"]
    assert symbols_in(profvet("order", "-f", "-", stdin="runs/b\n").stdout) == ["main", "b"]


def test_profile_without_traces_gives_an_empty_order_and_a_warning():
    done = profvet("order", CORPUS / "raw/v10-ir.profraw")
    assert done.stdout.startswith("# Ordered 0 functions\n")
    assert "no temporal traces" in done.stderr


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((), "one profile, not 0"),
        (("absent",), "No such file"),
        ((FIELD / "cut-in-counters.profraw",), "[truncated]"),
        ((CORPUS / "extbinary/llvm22-plain.prof",), "is a sample profile"),
        ((CORPUS / "raw/v10-temporal.profraw", "--num-test-traces=1"), "smaller than the number of traces"),
    ],
)
def test_failure_exits_with_1_and_leaves_nothing(args, words):
    assert words in profvet("order", *args, "-o", "out", status=1).stderr
    assert os.listdir() == []
