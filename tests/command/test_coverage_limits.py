"""Small mappings that ask for much: each gives its report, or is refused by a limit before any output.

Quadratic work would take billions of steps on most of them."""

import json
import struct

import pytest
from support.coverage import CODE, cover, lcov, on_line, profile, values
from support.mapping import (
    SKIPPED,
    Unit,
    archive,
    branch,
    condition,
    counter,
    decision,
    elf,
    expansion,
    file_table,
    mapping,
    name_hash,
    numbers,
    padded,
    region,
    total,
)

LAST_LINE = 2**32 - 1
MANY = 50_000


def expect_refusal(text, binary, *args, command="export"):
    done = cover(command, text, [binary], *args, status=1)
    assert "error[limit]" in done.stderr
    assert "max-expansion" in done.stderr
    assert done.stdout == ""


def totals(text, binary):
    return json.loads(cover("export", text, [binary], "--summary-only").stdout)["data"][0]["totals"]


BILLIONS_OF_LINES = {
    "one region": [region(counter(0), spanned=LAST_LINE - 1)],
    "after an empty region": [region(counter(0), end=1), region(counter(0), LAST_LINE - 1)],
    "up to skipped text": [region(counter(0), end=1), region(SKIPPED, LAST_LINE - 1)],
}


@pytest.mark.parametrize("regions", BILLIONS_OF_LINES.values(), ids=BILLIONS_OF_LINES)
def test_billions_of_lines_are_counted_but_not_listed(regions):
    unit = Unit({"f": mapping(regions)})
    assert totals(None, unit)["lines"]["count"] >= LAST_LINE - 1
    expect_refusal(None, unit, "--format=lcov")
    expect_refusal(None, unit, "--format=cobertura")


def test_a_far_line_is_no_long_file():
    assert values(lcov(None, [Unit({"f": on_line(1), "g": on_line(LAST_LINE)})]), "DA") == ["1,0", f"{LAST_LINE},0"]


def test_an_expression_that_doubles_is_evaluated_once():
    doubling = [(counter(0), counter(0)), *((total(i), total(i)) for i in range(59))]
    unit = Unit({"f": mapping([region(total(59))], expressions=doubling)})
    assert values(lcov(profile({"f": [1]}), [unit]), "DA") == [f"1,{2**60}"]


def test_a_long_chain_of_expressions_under_many_regions():
    chain = [(counter(0), counter(0)), *((total(i), counter(0)) for i in range(MANY - 1))]
    unit = Unit({"f": mapping([region(total(MANY - 1), 0 if i else 1) for i in range(MANY)], expressions=chain)})
    assert values(lcov(profile({"f": [1]}), [unit]), "FNDA") == [f"{MANY + 1},f"]


def test_macros_nest_to_any_depth():
    test = region(branch(counter(0), counter(0)), 0, 2)
    files = [[region(expansion(1 + i)), test] for i in range(MANY)]
    done = lcov(profile({"f": [1]}), [Unit({"f": mapping(*files, [CODE])})])
    assert values(done, "BRF") == [str(2 * MANY)]
    assert len(values(done, "BRDA")) == 2 * MANY


def test_regions_that_overlap_without_nesting():
    unit = Unit({"f": mapping([region(counter(0), spanned=MANY)] * MANY)})
    assert len(values(lcov(None, [unit]), "DA")) == 2 * MANY


def test_json_does_not_repeat_a_function_for_each_of_very_many_macros():
    uses = MANY // 4
    unit = Unit({"f": mapping([region(expansion(1 + i)) for i in range(uses)], *[[CODE]] * uses)})
    expect_refusal(None, unit)
    (function,) = json.loads(cover("export", None, [unit], "--skip-expansions").stdout)["data"][0]["functions"]
    assert len(function["regions"]) == 2 * uses


def ladder(count):
    """Both arms of each condition lead to the next, so there are 2^count vectors."""
    heads = (condition(i, *[i + 1 if i + 1 < count else None] * 2) for i in range(count))
    parts = (region(head, 0, 2 + i, 0, 3 + i) for i, head in enumerate(heads))
    return Unit({"f": mapping([CODE, region(decision(2**count, count), 0, end=999), *parts])})


def test_vectors_without_a_bitmap_are_not_walked():
    assert totals(profile({"f": [1, 1]}, bitmaps={"f": [255]}), ladder(30))["mcdc"]["covered"] == 0


def test_pairing_vectors_is_bounded():
    expect_refusal(
        profile({"f": [1, 1]}, bitmaps={"f": [255] * 2**13}), ladder(16), "--max-expansion=100", command="report"
    )


def test_many_members_with_one_long_name():
    name = "f" * 2**20

    def member(line, names):
        return elf(Unit({name: on_line(line)}).sections() | names)

    others = [member(line, {"__llvm_prf_names": numbers(1, 0) + b"g"}) for line in (2, 3)]
    members = {"first.o": member(1, {})} | {f"{i}.o": others[i % 2] for i in range(300)}
    expect_refusal(None, archive(members), "--max-expansion=10", command="report")


def test_many_records_after_one_that_looks_like_a_placeholder():
    sections = Unit({"f": b"\1" + b"\x80" * 2**21, "g": on_line(1)}, hashes={"f": 0}).sections()
    again = padded(struct.pack("<QIQQ", name_hash(b"f"), 0, 0, name_hash(Unit.table)))
    sections["__llvm_covfun"] += again * MANY
    assert values(lcov(None, [elf(sections)], "--max-bad=1"), "FN") == ["1,g"]


@pytest.mark.parametrize("words", [["export", "--skip-expansions"], ["report"]])
def test_a_long_path_is_not_written_without_end(words):
    count = 2000
    table = file_table(b"", b"/" + b"a" * 2**17, *(b"/%d" % i for i in range(count)))
    functions = {f"f{i}": mapping([region(expansion(1))], [CODE], paths=[2 + i, 1]) for i in range(count)}
    done = cover(words[0], None, [Unit(functions, table)], *words[1:], "--max-expansion=10", "-o", "out", status=1)
    assert "max-expansion" in done.stderr
