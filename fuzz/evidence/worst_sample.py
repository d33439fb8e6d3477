"""The costliest sample profiles that we know how to build."""

import itertools

from encoding import Budget, Builder, deflated, names, scattered, u32, u64, uleb

DEPTH = 1000  # just within the default limit
MAGIC_END = b"\xd0\xb1\xf4\xc9\x94\xa8\x53\x67"
SUMMARY, NAMES, SYMBOLS, OFFSETS, CONTEXTS, PROFILES, UNKNOWN = 1, 2, 3, 4, 6, 32, 99
CONTEXT_FLAG = 2 << 32


def text_deep(budget: Budget) -> bytes:
    levels = budget.fill(b" " * depth + b"1: f:1\n" for depth in range(1, budget.share(2 * DEPTH)))
    return b"f:1:1\n" + b"".join(levels)


def text_long_context(budget: Budget) -> bytes:
    callers = b"f:1 @ " * budget.share(budget.items(6))
    return b"".join(budget.fill(b"[" + callers + name + b"]:1:1\n" for name in names())) or b"[" + callers + b"f]:1:1\n"


def text_many_targets(budget: Budget) -> bytes:
    return b"f:1:1\n 1: 1" + b"".join(budget.fill(b" %s:1" % name for name in names())) + b"\n"


def text_many_colons(budget: Budget) -> bytes:
    return b"f:1:1\n 1: 1 f" + b":1f" * budget.items(3) + b":1\n"


def text_repeated_function(budget: Budget) -> bytes:
    return b"".join(budget.fill(b"f:1:1\n 1: %s:1\n" % name for name in names()))


def body(name: int = 0, lines: tuple[bytes, ...] = (), callees: tuple[bytes, ...] = ()) -> bytes:
    """Lines and callees start with their locations."""
    return uleb(name, 1, len(lines)) + b"".join(lines) + uleb(len(callees)) + b"".join(callees)


def location(number: int) -> bytes:
    return uleb(number % 128, number // 128)


def chain(depth: int) -> bytes:
    return uleb(0, 1, 0, 1, 1, 0) * (depth - 1) + body()


def fan(count: int, callee: bytes) -> bytes:
    """A body with this callee at so many locations."""
    return body(callees=tuple(location(number) + callee for number in range(count)))


def summary(cutoffs: int = 0) -> bytes:
    return uleb(0, 0, 0, 0, 1, cutoffs) + uleb(1, 0, 0) * cutoffs


def name_table(*texts: bytes) -> bytes:
    return uleb(len(texts)) + b"".join(text + b"\0" for text in texts)


def binary(table: bytes, functions: bytes, cutoffs: int = 0) -> bytes:
    return b"\xff\xe5" + MAGIC_END + summary(cutoffs) + table + functions


def binary_deep(budget: Budget) -> bytes:
    deep = chain(budget.share(budget.items(6) - 10))
    return binary(name_table(b"f"), uleb(1) + fan(budget.items(len(deep) + 4), deep))


def binary_one_name(budget: Budget) -> bytes:
    """Text and JSON spell the name for each callee."""
    return binary(name_table(b"n" * budget.items(1, 0.5)), uleb(1) + fan(budget.items(7, 0.5), body()))


def binary_repeated_function(budget: Budget) -> bytes:
    return binary(name_table(b"\2" * budget.items(1, 0.5)), (uleb(1) + body()) * budget.items(5, 0.5))


def binary_repeated_context(budget: Budget) -> bytes:
    context = b"[" + b"f:1 @ " * DEPTH + b"f]"
    return binary(name_table(context), (uleb(1) + body()) * budget.share(budget.items(5) - len(context)))


def binary_many_cutoffs(budget: Budget) -> bytes:
    lines = budget.fill((location(number) + uleb(scattered(number, 20), 0) for number in itertools.count()), 0.5)
    return binary(name_table(b"f"), uleb(1) + body(lines=tuple(lines)), cutoffs=budget.items(3, 0.5))


def compact(guids: list[int], function: bytes) -> bytes:
    start = b"\x82\xe4" + MAGIC_END + summary() + uleb(len(guids), *guids)
    return start + u64(len(start) + 8 + len(function)) + function + uleb(1, 0, len(start) + 8)


def compact_colliding_guids(budget: Budget) -> bytes:
    count = budget.items(14)
    line = location(0) + uleb(1, count) + b"".join(uleb(index, 1) for index in range(count))
    return compact([number << 44 for number in range(1, count + 1)], uleb(1) + body(lines=(line,)))


def compact_deep(budget: Budget) -> bytes:
    return compact([1], uleb(1) + fan(budget.items(6 * DEPTH + 4), chain(DEPTH)))


def extbinary(budget: Budget, parts: dict[int, bytes], flags: int = 0, extra_rows: int = 0) -> bytes:
    """One function, but for the sections in `parts`, all compressed. An unknown section fills the file, which raises
    the limits that depend on the input's size."""
    plain = {SUMMARY: summary(), NAMES: name_table(b"f"), CONTEXTS: uleb(0), OFFSETS: uleb(1, 0, 0)}
    sections = {kind: deflated(content) for kind, content in (plain | {PROFILES: uleb(1) + body()} | parts).items()}
    rows = len(sections) + 1 + extra_rows
    offset = 18 + 32 * rows
    sections[UNKNOWN] = bytes(max(1, budget.size - offset - sum(map(len, sections.values()))))
    table = u64(rows)
    for kind, content in sections.items():
        table += u64(kind, 1 | (flags if kind == SUMMARY else 0), offset, len(content))
        offset += len(content)
    return b"\x84\xe4" + MAGIC_END + table + u64(UNKNOWN, 0, 0, 0) * extra_rows + b"".join(sections.values())


def ext_long_name(byte: bytes) -> Builder:
    return lambda budget: extbinary(budget, {NAMES: name_table(byte * budget.inflated)})


def ext_similar_names(budget: Budget) -> bytes:
    """Sorting compares the long common start again and again."""
    count = budget.items(400)
    start = b"n" * (budget.inflated // count // 2)
    texts = [start + b"%x" % scattered(number, 16) for number in range(count)]
    line = location(0) + uleb(1, count) + b"".join(uleb(index, 1) for index in range(count))
    return extbinary(budget, {NAMES: name_table(*texts), PROFILES: uleb(1) + body(lines=(line,))})


def ext_repeated_names(budget: Budget) -> bytes:
    count = budget.inflated // 2
    return extbinary(budget, {NAMES: uleb(count) + b"f\0" * count})


def ext_repeated_symbols(budget: Budget) -> bytes:
    return extbinary(budget, {SYMBOLS: b"g\0f\0" * (budget.inflated // 4)})


def ext_copies_of(callee: bytes) -> Builder:
    """Copies of one inlined callee compress to nearly nothing."""
    return lambda budget: extbinary(
        budget, {PROFILES: uleb(1) + fan(max(1, budget.inflated // 4 // len(callee)), callee)}
    )


def ext_repeated_function(budget: Budget) -> bytes:
    return extbinary(budget, {PROFILES: (uleb(1) + body()) * (budget.inflated // 5)})


def empty_functions(count: int) -> dict[int, bytes]:
    """The sections for one function under each key."""
    functions = [uleb(1) + body(index) for index in range(count)]
    offsets = zip(range(count), itertools.accumulate(map(len, functions), initial=0), strict=False)
    return {OFFSETS: uleb(count, *itertools.chain(*offsets)), PROFILES: b"".join(functions)}


def ext_long_contexts(name_size: int) -> Builder:
    def build(budget: Budget) -> bytes:
        count = max(1, budget.inflated // (12 * DEPTH))
        callers = uleb(0, 1, 0) * (DEPTH - 2)
        contexts = [uleb(DEPTH) + callers + uleb(0) + location(scattered(n, 14)) + uleb(0, 0, 0) for n in range(count)]
        parts = {NAMES: name_table(b"n" * name_size), CONTEXTS: uleb(count) + b"".join(contexts)}
        return extbinary(budget, parts | empty_functions(count), CONTEXT_FLAG)

    return build


def ext_context_strings(budget: Budget) -> bytes:
    """Contexts as release 12 stores them, in the name table."""
    count = max(1, budget.inflated // (12 * DEPTH))
    contexts = [b"[" + b"f:1 @ " * DEPTH + b"%x]" % (scattered(number, 14) + 0xA0000) for number in range(count)]
    return extbinary(budget, {NAMES: name_table(*contexts)} | empty_functions(count))


def ext_many_cutoffs(budget: Budget) -> bytes:
    return extbinary(budget, {SUMMARY: summary(budget.inflated // 3)})


def ext_many_sections(budget: Budget) -> bytes:
    return extbinary(budget, {}, extra_rows=budget.items(32))


def gcov(name: bytes, functions: list[bytes]) -> bytes:
    words = len(name) // 4 + 1
    table = u32(0xAA000000, 0, 1, words) + name.ljust(4 * words, b"\0")
    return b"adcg*704" + u32(0) + table + u32(0xAC000000, 0, len(functions)) + b"".join(u64(1) + f for f in functions)


def gcov_deep(budget: Budget) -> bytes:
    deep = u32(0, 0, 1, 0) * budget.share(budget.items(16) - 2) + u32(0, 0, 0)
    count = budget.items(len(deep) + 4)
    return gcov(b"f", [u32(0, 0, count) + b"".join(u32(number) + deep for number in range(count))])


def gcov_one_name(budget: Budget) -> bytes:
    count = budget.items(16, 0.5)
    return gcov(b"n" * budget.items(1, 0.5), [u32(0, 0, count) + b"".join(u32(n, 0, 0, 0) for n in range(count))])


def gcov_aliases(budget: Budget) -> bytes:
    return gcov(b"n" * budget.items(1, 0.5), [u32(0, 1, 0, 0, 0) + u64(1)] * budget.items(36, 0.5))


SHUFFLED_LINES = tuple(location(scattered(number, 12)) + uleb(scattered(number, 14), 0) for number in range(4096))

SAMPLE_INPUTS: dict[str, Builder] = {
    "sample-text-deep": text_deep,
    "sample-text-long-context": text_long_context,
    "sample-text-many-targets": text_many_targets,
    "sample-text-many-colons": text_many_colons,
    "sample-text-repeated-function": text_repeated_function,
    "binary-deep": binary_deep,
    "binary-one-name": binary_one_name,
    "binary-repeated-function": binary_repeated_function,
    "binary-repeated-context": binary_repeated_context,
    "binary-many-cutoffs": binary_many_cutoffs,
    "compact-colliding-guids": compact_colliding_guids,
    "compact-deep": compact_deep,
    "extbinary-long-name": ext_long_name(b"n"),
    "extbinary-long-garbled-name": ext_long_name(b"\x02"),
    "extbinary-similar-names": ext_similar_names,
    "extbinary-repeated-names": ext_repeated_names,
    "extbinary-repeated-symbols": ext_repeated_symbols,
    "extbinary-many-lines": ext_copies_of(body(lines=SHUFFLED_LINES)),
    "extbinary-many-callees": ext_copies_of(fan(4096, body())),
    "extbinary-repeated-callees": ext_copies_of(body(callees=(location(0) + body(),) * 4096)),
    "extbinary-deep": ext_copies_of(chain(DEPTH)),
    "extbinary-repeated-function": ext_repeated_function,
    "extbinary-long-contexts": ext_long_contexts(1),
    "extbinary-long-names-in-contexts": ext_long_contexts(1000),
    "extbinary-context-strings": ext_context_strings,
    "extbinary-many-cutoffs": ext_many_cutoffs,
    "extbinary-many-sections": ext_many_sections,
    "gcov-deep": gcov_deep,
    "gcov-one-name": gcov_one_name,
    "gcov-aliases": gcov_aliases,
}
