"""The library says what is wrong. Only the command, which has flags, says which flag helps."""

import re

from support.command import ROOT

TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""", re.DOTALL)
# A flag of llvm-profdata can be the cause of a fault, so a message may name it after that tool or a release of it.
# One of llvm-objcopy or of the linker can be the remedy.
OWN_FLAG = re.compile(r"(?<!llvm-profdata )(?<!llvm-objcopy )(?<!-Wl,)(?<!LLVM \d\d does with )(?<![\w-])--[a-z]")


def strings_with_flags(source):
    return [token for token in TOKEN.findall(source) if token.startswith('"') and OWN_FLAG.search(token)]


def test_only_flags_in_strings_are_found():
    source = """/* "--a" */ f(--n, '"', "pass --b", "llvm-profdata --c");"""
    assert strings_with_flags(source) == ['"pass --b"']


def test_no_message_names_a_flag():
    found = {path.name + ": " + s for path in ROOT.glob("lib/**/*.[ch]") for s in strings_with_flags(path.read_text())}
    assert found == set()
