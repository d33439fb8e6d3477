"""The outcomes of the worst inputs, at an eighth of the size at which fuzz/evidence/worst.py measures their cost, and
under the ratios that docs/limits.md gives for a shared service."""

import os
import re
import sys
from dataclasses import replace

import pytest
from support.command import PROFVET, ROOT, is_built_with, run, write

sys.path.insert(0, str(ROOT / "fuzz" / "evidence"))
from encoding import MIB, Budget, uleb
from worst import INPUTS, PROFILE_INPUTS
from worst_instr import plain_chunk, raw, raw_records
from worst_memprof_raw import PROFILED_BINARY, RAW_MEMORY_INPUTS
from worst_sample import PROFILES, SUMMARY, chain, extbinary, fan, summary

SMALL = Budget(MIB // 8, inflate_ratio=32)
# The inputs that each limit refuses. All others are read.
REFUSED_BY = {
    "max-inflate-ratio": r"(raw|indexed|section|extbinary)-long-(\w+-)?name(-.*)?"
    r"|raw-(repeated-(long-)?name|hard-to-deflate|similar-symbols)"
    r"|extbinary-(similar-names|repeated-(names|symbols|function)|context-strings|many-cutoffs)",
    "max-expansion": r"(raw|indexed|section)-one-name.*|section-deep-.*|raw-shared-.*|raw-absent-sites"
    r"|dump-many-segments"
    r"|instr-text-growing-site|binary-repeated-context|extbinary-(many-lines|.*-callees|deep|long-.*contexts)",
    "max-depth": r"sample-text-long-context|(binary|gcov)-deep",
}
# These are refused as damaged.
DAMAGED = {
    "section-cycle": "bad-index.*past its end",
    "section-jumps-to-jumps": "bad-index.*another jump",
    "dump-nested": "bad-field.*segment",
    "yaml-nested": "syntax.*found a list",
    "yaml-aliases": "syntax.*an alias",
    "yaml-tag-directives": "syntax.*%TAG",
}
# These are read, but spell a long name so often that the output is refused.
TOO_LONG_AS = {
    "raw-long-target": ["text", "json"],
    "indexed-long-trace": ["text"],
    "binary-one-name": ["text", "json"],
    "gcov-one-name": ["text", "json"],
}


def profvet(*args, **options):
    return run(PROFVET, *args, "--max-inflate-ratio=32", "--max-expansion=200", **options)


def limit_in(text):
    found = re.search(r"error\[limit\]: .*\(limit ([a-z-]+)\)", text)
    return found and found[1]


@pytest.mark.parametrize("name", DAMAGED)
def test_cycles_and_nesting_are_refused_as_damage(name):
    write("input", INPUTS[name](SMALL))
    assert re.search(rf"error\[{DAMAGED[name]}", profvet("check", "input", status=1).stdout)


@pytest.mark.parametrize("name", [name for name in PROFILE_INPUTS if name not in DAMAGED])
def test_it_is_read_or_meets_its_limit(name):
    limit = next((limit for limit, names in REFUSED_BY.items() if re.fullmatch(names, name)), None)
    write("input", INPUTS[name](SMALL))
    binary = [f"--profiled-binary={PROFILED_BINARY}"] if name in RAW_MEMORY_INPUTS else []
    assert limit_in(profvet("merge", "input", *binary, "-o", os.devnull, status=1 if limit else 0).stderr) == limit
    for target in TOO_LONG_AS.get(name, []):
        assert limit_in(profvet("convert", "input", "--to", target, "-o", "out", status=1).stderr) == "max-expansion"
        assert os.listdir() == ["input"]


def test_the_values_for_a_shared_service_refuse_what_the_defaults_read():
    write("service.ini", re.search(r"```ini\n(.*?)```", (ROOT / "docs/limits.md").read_text(), re.DOTALL)[1])
    write("input", INPUTS["raw-long-name"](SMALL))
    run(PROFVET, "check", "input")
    assert limit_in(run(PROFVET, "check", "--config=service.ini", "input", status=1).stdout) == "max-inflate-ratio"


def test_thousands_of_modules_are_matched_in_any_order():
    modules = [raw(raw_records(b"f%d" % number, [1]), plain_chunk(b"f%d" % number)) for number in range(4000)]
    write("forwards", b"".join(modules))
    write("backwards", b"".join(reversed(modules)))
    profvet("merge", "--raw", "forwards", "backwards", "-o", "sum")
    assert profvet("merge", "--text", "sum", "-o", "-").stdout == (
        profvet("merge", "--text", "forwards", "forwards", "-o", "-").stdout
    )


def test_a_stored_cutoff_is_charged_for_its_copies():
    write("input", extbinary(SMALL, {SUMMARY: summary(300_000)}))
    assert limit_in(profvet("overlap", "input", "input", status=1).stderr) == "max-expansion"


def test_flattening_adds_up_very_many_callees_in_little_memory():
    write("input", extbinary(SMALL, {PROFILES: uleb(1) + fan(100, chain(1000))}))
    most = "28M" if is_built_with("asan") else "24M"  # under ASan a gap follows each item of an arena
    flat = profvet("merge", "--convert-sample-profile-layout=flat", "--max-memory", most, "--text", "input", "-o", "-")
    assert f" 1: {1 + 100 * 999} f:{1 + 100 * 999}\n" in flat.stdout


@pytest.fixture
def long_contexts():
    """Spelled out, they are more than what the expansion limit allows."""
    write("input", INPUTS["extbinary-long-names-in-contexts"](replace(SMALL, strength=1 / 16)))
    write("other", "[g:1 @ h]:1:0\n 1: 1\n")


@pytest.mark.usefixtures("long_contexts")
@pytest.mark.parametrize(
    ("command", "status", "limit"),
    [
        ("overlap input input", 0, None),
        ("diff input input", 0, None),
        ("diff input other", 0, None),
        ("diff --format=json --top=2 input other", 0, None),
        ("check --baseline input --max-stale=0 other", 1, None),
        ("show --function=[f] --topn=2 input", 0, None),
        (f"show input -o {os.devnull}", 1, "max-expansion"),
        (f"show --function=[f] --hot-func-list input -o {os.devnull}", 1, "max-expansion"),
        ("overlap --function=x input input", 1, "max-expansion"),
        ("diff --format=json input other", 1, "max-expansion"),
        (f"merge --no-function=x input -o {os.devnull}", 1, "max-expansion"),
    ],
)
def test_contexts_are_spelled_one_at_a_time_and_within_the_limit(command, status, limit):
    done = profvet(*command.split(), "--max-memory=32M", status=status)
    assert limit_in(done.stdout + done.stderr) == limit
    assert "out of memory" not in done.stderr
