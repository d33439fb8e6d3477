"""The faults that fuzz/campaign generates, and the lists that state them."""

import importlib
import sys
from pathlib import Path

import pytest
from support.command import ROOT, write

sys.path.insert(0, str(ROOT / "fuzz"))
faults, generator, targets = (
    importlib.import_module(f"driver.{name}") for name in ("faults", "fault_generator", "targets")
)


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("if (i < n) f();", ["if (i <= n) f();"]),
        ("return a->x >= b << 2;", ["return a->x > b << 2;"]),
        ("if (a != b) f();", ["if (a < b) f();", "if (a > b) f();"]),
        ("return a == f(b, g(c)) && d == e + 1;", ["return d == e + 1;", "return a == f(b, g(c));"]),
        ("if (!same_key(a, b) || done) f();", ["if (done) f();"]),
        ('say("a < b"); /* a != b */', []),
        ("for (int i = 0; i < n; i++) f();", []),
        ("if (i < n) f();\nif (i < n) f();", []),
    ],
)
def test_the_changes_to_a_line(line, changed):
    assert [fault.without for _, fault in generator.faults_in("lib/formats/raw/read.c", line)] == changed


def test_a_sample_has_every_kind_and_survives_its_list():
    sample = generator.candidates(1)[:40]
    kinds = {fault.name.split(", ")[1].rstrip(" <=>") for fault in sample}
    assert kinds == {"off by one", "one direction", "dropped condition", "field of a cache key"}
    listed = [faults.Fault(f.name, "raw", f.file, f.check, f.without) for f in sample]
    faults.write_faults(listed, Path("faults.ini"))
    assert faults.read_faults(Path("faults.ini")) == listed


def test_a_fault_in_a_header_reaches_the_sources_that_include_it_indirectly():
    reached = faults.sources_with("lib/core/cur.h")
    assert ROOT / "lib/formats/raw/read_header.c" in reached
    assert ROOT / "lib/api/version.c" not in reached


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("target = raw\ncheck = no such text\nwithout =", "must hold `no such text` exactly once"),
        ("target = rwa\ncheck = x\nwithout =", "there is no target 'rwa'"),
        ("target = raw", "needs just the keys"),
        ("target", "parsing errors"),
    ],
)
def test_a_wrong_list(rest, message):
    with pytest.raises(targets.CampaignError, match=message):
        faults.read_faults(write("faults.ini", f"[a]\nfile = lib/core/cur.c\n{rest}\n"))


def test_every_listed_fault_still_fits_the_source():
    assert len(faults.read_faults()) >= 15
