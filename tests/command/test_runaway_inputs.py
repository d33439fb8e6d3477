"""Inputs that are larger than memory, and folders that links lead to again and again."""

import functools
import os
import resource

import pytest
from support.command import PROFVET, is_built_with, not_on_windows, profvet, run, write
from support.instr import as_text, counters_of, merged
from support.reports import rules

MIB = 1 << 20


def little_memory():
    """Options for run that refuse large blocks. A sanitizer needs the address space, and has a limit of its own."""
    if b"exec qemu-" in PROFVET.read_bytes()[:1000]:
        pytest.skip("qemu cannot start within a limit on its address space")
    if is_built_with("asan", "tsan"):
        limit = ":allocator_may_return_null=1:max_allocation_size_mb=100"
        return {
            "env": os.environ | {name: os.environ.get(name, "") + limit for name in ("ASAN_OPTIONS", "TSAN_OPTIONS")}
        }
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (150 * MIB, 150 * MIB))}


def sparse(name, size):
    os.truncate(write(name, "damage"), size)
    return name


@not_on_windows("wine cannot start within a limit on its address space")
@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("size", [200 * MIB, 1024 * MIB], ids=["read ahead", "read in turn"])
def test_an_input_too_large_for_memory_is_a_bad_input(size, threads, request):
    inputs = [write("a", as_text({"f": [1]})), sparse("huge", size), write("b", as_text({"f": [2]})), "-j", threads]
    if is_built_with("asan", "tsan"):  # their limit leaves out mappings, and a file that has a writer is copied
        request.addfinalizer(functools.partial(os.close, os.open("huge", os.O_WRONLY)))
    assert "error[out-of-memory]" in profvet("merge", *inputs, "-o", "out", status=1, **little_memory()).stderr
    for policy in ("--max-bad=1", "--failure-mode=all"):
        assert (
            "huge: warning[out-of-memory]" in profvet("merge", *inputs, policy, "-o", "out", **little_memory()).stderr
        )
        assert counters_of("out") == {"f": [3]}
    assert "huge: error[out-of-memory]" in profvet("check", *inputs, status=1, **little_memory()).stdout


@not_on_windows("wine cannot start within a limit on its address space")
def test_so_is_a_pipe_without_end():
    write("a", as_text({"f": [1]}))
    done = run("sh", "-c", 'yes | "$0" merge - a --max-bad 1 -o out', PROFVET, **little_memory())
    assert "warning[out-of-memory]" in done.stderr
    assert counters_of("out") == {"f": [1]}


@not_on_windows("wine cannot start within a limit on its address space")
def test_a_sum_that_does_not_fit_is_not_replaced():
    write("a", as_text({"f": [1]}))
    profvet("merge", sparse("sum", 1024 * MIB), "a", "--max-bad=1", "-o", "sum", status=1, **little_memory())
    assert os.path.getsize("sum") == 1024 * MIB


@not_on_windows("wine shows a link as the file that it leads to")
@pytest.mark.parametrize("root", ["fan", "fan/0"])
def test_a_folder_is_walked_once_however_many_links_lead_to_it(root):
    for level in range(100):
        os.makedirs(f"fan/{level}")
        for name in "ab":
            os.symlink(f"../{level + 1}", f"fan/{level}/{name}")
    write("fan/100/profile", as_text({"f": [1]}))
    os.symlink("../0", "fan/100/back")
    assert merged(root) == {"f": [1]}


@not_on_windows("wine shows a link as the file that it leads to")
def test_links_to_files_are_inputs_and_broken_ones_are_named():
    write("elsewhere", as_text({"f": [1]}))
    os.mkdir("folder")
    os.symlink("../elsewhere", "folder/link")
    assert rules("folder") == []
    os.symlink("nowhere", "folder/broken")
    assert "folder/broken" in profvet("check", "folder", status=2).stderr
