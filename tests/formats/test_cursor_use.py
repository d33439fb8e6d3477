"""Parsers read input only through the cursor and the checked string functions of lib/core."""

import re

import pytest
from support.command import ROOT

DIRECT_READ = re.compile(
    r"""\bpv_(load|move_on)\(                   # the unchecked load and move
      | (\.|->)(p|left)\b                       # the cursor's own members
      | (\.|->)data\s*[\[+]                     # indexing a string, or pointer arithmetic on it
      | \*\s*\)\s*[\w.>-]+(\.|->)data\b         # a cast, which could be indexed under another name
      | \bmem(chr|cmp)\([^;]*(\.|->)data\b""",
    re.VERBOSE,
)


def direct_reads(source):
    # A prefetch reads nothing, and cannot fault.
    return [line for line in source.splitlines() if DIRECT_READ.search(line) and "__builtin_prefetch" not in line]


def test_no_format_indexes_its_input():
    sources = sorted((ROOT / "lib/formats").rglob("*.[ch]"))
    assert sources
    assert [(path.name, line) for path in sources for line in direct_reads(path.read_text())] == []


@pytest.mark.parametrize(
    "line",
    [
        "return pv_load(record + 8, 8, false);",
        "pv_move_on(c, 8);",
        "uint8_t first = *file->p;",
        "if (name.data[0] == '[') return;",
        "const char *last = name->data + name->size - 1;",
        "const uint8_t *bytes = (const uint8_t *)records.data;",
        "if (memchr(name.data, 0, 24)) return;",
    ],
)
def test_a_direct_read_is_noticed(line):
    assert direct_reads(line) == [line]
