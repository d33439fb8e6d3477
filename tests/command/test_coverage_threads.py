"""A coverage report is the same on any number of threads."""

import pytest
from support.coverage import cover, profile
from support.mapping import Unit, branch, counter, file_table, mapping, region

FUNCTIONS, FILES = 3000, 40


def function(number):
    place = region(counter(0), 1 + number % 700, spanned=number % 5)
    return mapping([place, region(branch(counter(0), counter(1)), 0)], paths=[1 + number % FILES])


@pytest.mark.parametrize(
    "words", [["export"], ["export", "--format=lcov"], ["export", "--format=cobertura"], ["report", "--show-functions"]]
)
def test_threads_change_no_byte(words):
    """One file is too large for the memory that another thread may count it in."""
    table = file_table(b"/project", *(b"%d/%d.c" % (number % 3, number) for number in range(FILES)))
    functions = {f"f{number}": function(number) for number in range(FUNCTIONS)}
    large = mapping([region(counter(number % 2)) for number in range(12000)], paths=[FILES // 2])
    binaries = [Unit(dict([*functions.items()][::2]), table), Unit(functions | {"large": large}, table)]
    text = profile({name: [number % 3, number % 2] for number, name in enumerate([*functions, "large"])})
    one, four = (cover(words[0], text, binaries, *words[1:], "-j", count).stdout for count in (1, 4))
    assert one == four
    assert all(name in one for name in ("f699", "large", f"{FILES - 1}.c"))
