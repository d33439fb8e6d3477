"""The costliest coverage mappings, symbol tables and debug info that we know how to build."""

import itertools
from collections.abc import Iterable, Sequence

from elf_files import ADDRESS, STRINGS, SYMBOLS, Section, aligned, compressed, elf
from encoding import Budget, Builder, deflated, name_hash, names, u32, u64, uleb
from worst_names import cxx_doubling

CONDITIONS = 16
# The counts of the mappings' function f, in which every vector of a decision has occurred.
COUNTS = b"f\n1\n2\n2\n1\n$%d\n" % (2**CONDITIONS // 8) + b"255\n" * (2**CONDITIONS // 8)
COUNTER, SECOND_COUNTER, BRANCH, DECISION, CONDITION = 1, 5, 32, 40, 48


def region(*head: int, lines_on: int = 1, spanned: int = 0, column: int = 1) -> bytes:
    return uleb(*head, lines_on, column, spanned, column + 1)


def macro(file_id: int) -> bytes:
    return region(8 * file_id + 4)


def mapping(files: Sequence[Sequence[bytes]], expressions: Sequence[bytes] = (), path: int = 1) -> bytes:
    lists = b"".join(uleb(len(regions)) + b"".join(regions) for regions in files)
    return uleb(len(files), *[path] * len(files), len(expressions)) + b"".join(expressions) + lists


ONE_LINE = mapping([[region(COUNTER)]])


def covered(functions: dict[bytes, bytes], paths: Iterable[bytes] = (b"a.c",)) -> bytes:
    listed = [b"/", *paths]
    table = uleb(len(listed)) + deflated(b"".join(uleb(len(path)) + path for path in listed))
    table_hash = name_hash(table)
    records = (u64(name_hash(name)) + u32(len(body)) + u64(1, table_hash) + body for name, body in functions.items())
    return elf(
        Section(b"__llvm_covmap", aligned(u32(0, len(table), 0, 6) + table)),
        Section(b"__llvm_covfun", b"".join(map(aligned, records))),
        Section(b"__llvm_prf_names", deflated(b"\1".join(functions))),
    )


def some_names(count: int) -> Iterable[bytes]:
    return itertools.islice(names(), count)


def many_lines(budget: Budget) -> bytes:
    return covered({b"f": mapping([[region(COUNTER, spanned=budget.share(2**28))]])})


def expression_chain(budget: Budget) -> bytes:
    count = budget.items(12)
    chain = [uleb(COUNTER, COUNTER), *(uleb(4 * index + 3, COUNTER) for index in range(count - 1))]
    return covered({b"f": mapping([[region(4 * count - 1)] * count], chain)})


def nested_macros(budget: Budget) -> bytes:
    test = region(BRANCH, COUNTER, SECOND_COUNTER, lines_on=0, column=3)
    files = [[macro(1 + index), test] for index in range(budget.items(16))]
    return covered({b"f": mapping([*files, [region(COUNTER)]])})


def many_macros(budget: Budget) -> bytes:
    count = budget.share(budget.items(14))
    return covered({b"f": mapping([[macro(1 + index) for index in range(count)], *[[region(COUNTER)]] * count])})


def overlapping_regions(budget: Budget) -> bytes:
    count = budget.items(7)
    return covered({b"f": mapping([[region(COUNTER, spanned=count)] * count])})


def many_vectors(budget: Budget) -> bytes:
    """Both arms of each condition lead to the next, and all decisions share the bitmap."""
    decision = [uleb(DECISION, 2**CONDITIONS, CONDITIONS, 1, 1, 0, 99)]
    for own in range(1, CONDITIONS + 1):
        after = (own + 1) % (CONDITIONS + 1)
        decision.append(region(CONDITION, COUNTER, SECOND_COUNTER, own, after, after, lines_on=0, column=1 + own))
    count = budget.share(budget.items(len(b"".join(decision))))
    return covered({b"f": mapping([[region(COUNTER), *decision * count]])})


def many_instantiations(budget: Budget) -> bytes:
    long = mapping([[region(COUNTER, spanned=budget.share(2**20))]])
    return covered(dict.fromkeys(some_names(budget.items(48)), long))


def many_files(budget: Budget) -> bytes:
    functions = list(some_names(budget.items(48)))
    bodies = {name: mapping([[region(COUNTER)]], path=1 + index) for index, name in enumerate(functions)}
    return covered(bodies, (name + b"/a.c" for name in functions))


def one_long_path(budget: Budget) -> bytes:
    return covered(dict.fromkeys(some_names(budget.items(48, 0.9)), ONE_LINE), [b"a/" * budget.share(budget.size)])


def long_name(budget: Budget) -> bytes:
    return covered({b"n" * budget.inflated: ONE_LINE})


def doubling_symbols(budget: Budget) -> bytes:
    return covered(dict.fromkeys(map(cxx_doubling, range(budget.items(52))), ONE_LINE))


def many_members(budget: Budget) -> bytes:
    members = (covered({name: ONE_LINE}) for name in names())
    entries = (b"%-48s%-10d`\n%s" % (b"a.o/", len(member), member) for member in members)
    return b"!<arch>\n" + b"".join(budget.fill(entries))


def symbols_of_one_name(budget: Budget) -> bytes:
    """Each starts a byte further into it."""
    count = budget.items(24, 0.5)
    symbols = b"".join(u32(start) + b"\x12\0\1\0" + u64(ADDRESS, 1) for start in range(count))
    name = b"n" * (count + budget.share(budget.items(1, 0.45)))
    kept = 24 * budget.share(count)
    return elf(Section(b".strtab", name + b"\0", STRINGS), Section(b".symtab", symbols[:kept], SYMBOLS, link=1))


# A unit, a function with children and its name in .debug_str, and a variable without attributes.
ABBREVIATIONS = b"\1\x11\1\0\0" + b"\2\x2e\1\x03\x0e\0\0" + b"\3\x34\0\0\0" + b"\0"
FUNCTION, VARIABLE, NO_MORE = b"\2" + u32(0), b"\3", b"\0"


def debug_info(entries: bytes, strings: bytes = b"f\0") -> bytes:
    unit = b"\5\0\1\x08" + u32(0) + b"\1" + entries + NO_MORE
    return elf(
        Section(b"__llvm_prf_cnts", bytes(8)),
        Section(b".debug_abbrev", ABBREVIATIONS),
        compressed(b".debug_info", u32(len(unit)) + unit),
        compressed(b".debug_str", strings),
    )


def nested_entries(budget: Budget) -> bytes:
    """With no links to siblings, libdw passes over the innermost entries once for each level."""
    depth = 1000
    return debug_info(FUNCTION * depth + VARIABLE * budget.share(budget.size) + NO_MORE * depth)


MAPPING_INPUTS: dict[str, Builder] = {
    "mapping-many-lines": many_lines,
    "mapping-expression-chain": expression_chain,
    "mapping-nested-macros": nested_macros,
    "mapping-many-macros": many_macros,
    "mapping-overlapping-regions": overlapping_regions,
    "mapping-many-vectors": many_vectors,
    "mapping-many-instantiations": many_instantiations,
    "mapping-many-files": many_files,
    "mapping-one-long-path": one_long_path,
    "mapping-long-name": long_name,
    "mapping-doubling-symbols": doubling_symbols,
    "mapping-many-members": many_members,
}
BINARY_INPUTS = MAPPING_INPUTS | {
    "symbols-one-name": symbols_of_one_name,
    "dwarf-many-entries": lambda budget: debug_info(VARIABLE * budget.inflated),
    "dwarf-nested-entries": nested_entries,
    "dwarf-many-strings": lambda budget: debug_info(b"", b"f\0" * (budget.inflated // 2)),
}
# The command whose limit an input is weakened for, where that is not `check`.
WEAKENED_FOR = {
    "mapping-many-lines": "lcov",
    "mapping-many-macros": "export",
    "mapping-many-vectors": "table",
    "mapping-many-instantiations": "lcov",
    "mapping-one-long-path": "export",
    "mapping-long-name": "table",
    "symbols-one-name": "binary",
    "dwarf-many-entries": "debug info",
    "dwarf-nested-entries": "debug info",
    "dwarf-many-strings": "binary",
}
