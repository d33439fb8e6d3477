"""Long and costly symbols in diff and --require-hot."""

import json

import pytest
from support.command import profvet
from support.reports import instr, only, rules

LIFETIMES = "_RMINvC1a1bFGzzzzzzzzzz_EuEu"  # binds 62^10 of them


def costly(function):
    """Each type repeats the one before it twice. The long name earns it the most steps that one symbol may take."""
    name = function.ljust(8000, "x")
    types = "".join(f"S_IS{digit}_S{digit}_E" for digit in "0123456789ABCDEFGHIJKLMNOPQRSTUVWX")
    return f"_Z{len(name)}{name}DpFv1AIiiE{types}E"


def demangled(functions):
    report = json.loads(profvet("diff", "--format", "json", instr("a", functions), instr("b", {"f": [1]})).stdout)
    return [each["demangled"] for each in report["lost"]]


@pytest.mark.parametrize("pattern", ["^kv::Table::Add$", r"^kv::Table::Add\(int\) const$", "^max<int>$", "^step$"])
def test_a_pattern_may_leave_out_parameters_and_return_type(pattern):
    instr("p", {"_ZNK2kv5Table3AddEi": [9], "_Z3maxIiET_S0_": [9], "a.cc;_ZL4stepv.llvm.1": [9]})
    assert rules("p", "--require-hot", pattern) == []
    assert "no function matches" in only("not-hot", "p", "--require-hot", "^Add$")


def test_a_symbol_of_many_kilobytes_is_read():
    functions = {"_Z3foo" + "Pi" * 5000: [1]}
    assert demangled(functions) == ["foo(" + ", ".join(["int*"] * 5000) + ")"]
    assert rules("a", "--require-hot", r"^foo\(.*int\*\)$") == []


def test_a_costly_name_stays_and_spares_the_others():
    assert demangled({LIFETIMES: [60], "_Z1gv": [50]}) == [LIFETIMES, "g()"]
    assert rules("a", "--require-hot", "^g$") == []
    message = only("not-hot", "a", "--require-hot", "absent")
    assert "cannot tell" in message
    assert f"1 name is too costly to demangle and match; the hottest is {LIFETIMES}" in message


def test_a_cold_costly_name_leaves_no_doubt():
    instr("p", {"main": [1000], LIFETIMES: [1]})
    assert only("not-hot", "p", "--require-hot", "absent").startswith("no hot function matches")


def test_all_names_share_one_budget():
    functions = {costly(f"f{i}"): [60] for i in range(12)} | {"_Z1gv": [50]}
    assert demangled(functions)[-1] == "_Z1gv"
    message = only("not-hot", "a", "--require-hot", "^g$")
    assert "cannot tell" in message
    assert "13 names are too costly" in message
