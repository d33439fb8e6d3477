"""The numbers and the text of coverage reports, where llvm-cov 22 cannot be the judge."""

import json
import random
from xml.etree import ElementTree

import pytest
from support.command import profvet
from support.coverage import CODE, cover, lcov, on_line, profile, values
from support.mapping import (
    MAPPINGS,
    RUNS,
    SKIPPED,
    ZERO,
    Unit,
    branch,
    counter,
    decision,
    elf,
    file_table,
    mapping,
    region,
)


def test_nested_decisions_of_clang_23():
    """`night && doubled(door || window) && !door`, for the six calls of corpus/sources/gate.c."""
    done = profvet("export", "--instr-profile", RUNS / "llvm23.profraw", MAPPINGS / "llvm23.elf")
    (data,) = json.loads(done.stdout)["data"]
    inner, outer = next(each for each in data["functions"] if each["name"] == "alarms")["mcdc_records"]
    assert (inner[:4], outer[:4]) == ([14, 71, 14, 85], [14, 54, 14, 95])
    assert [vector["conditions"] for vector in inner[10]] == [[False, False], [True, None], [False, True]]
    assert [vector["conditions"] for vector in outer[10]] == [
        [False, None, None],
        [True, False, None],
        [True, True, False],
        [True, True, True],
    ]
    assert (data["totals"]["mcdc"]["count"], data["totals"]["mcdc"]["covered"]) == (9, 8)


@pytest.mark.parametrize("seed", range(8))
def test_each_operand_of_a_conjunction_needs_its_own_vector(seed):
    """Vector n ends at the false operand n, and the last has all true. There are more than one word holds."""
    rng = random.Random(seed)
    count = rng.randint(2, 150)
    ran = [rng.random() < 0.6 for _ in range(count)] + [seed > 0]
    operands = [[48, counter(0), counter(0), 1 + i, (2 + i) % (count + 1), 0] for i in range(count)]
    regions = [region(head, 0, 2 + i, 0, 3 + i) for i, head in enumerate(operands)]
    unit = Unit({"f": mapping([CODE, region(decision(count + 1, count), 0, end=999), *regions])})
    bitmap = sum(bit << i for i, bit in enumerate(ran)).to_bytes(count // 8 + 1, "little")
    done = cover("export", profile({"f": [1]}, bitmaps={"f": bitmap}), [unit])
    (record,) = json.loads(done.stdout)["data"][0]["functions"][0]["mcdc_records"]
    assert record[9] == [each and ran[-1] for each in ran[:-1]]


def test_branch_counts_keep_all_their_bits():
    unit = Unit({"f": mapping([CODE, region(branch(counter(0), counter(1)), 0)])})
    assert values(lcov(profile({"f": [2**32, 2**40]}), [unit]), "BRDA") == [f"1,0,0,{2**32}", f"1,0,1,{2**40}"]


@pytest.mark.parametrize("order", [1, -1])
def test_each_unit_of_a_program_has_its_own_version(order):
    old = Unit({"g": mapping([CODE], paths=[1])}, file_table(b"/old/b.c", b"b.h"), version=5)
    first, second = (unit.sections() for unit in [old, Unit()][::order])
    linked = elf({name: content + second[name] for name, content in first.items()})
    assert values(lcov(None, [linked]), "SF") == ["/project/a.c", "b.h"]


def test_equal_records_under_other_file_tables_are_other_functions():
    units = [Unit(table=file_table(b"/project", name)) for name in (b"a.c", b"b.c", b"a.c")]
    done = lcov(profile({"f": [3]}), units)
    assert (values(done, "SF"), values(done, "FNDA")) == (["/project/a.c", "/project/b.c"], ["3,f", "3,f"])


def test_functions_with_equal_mappings_keep_their_own_counts():
    done = lcov(profile({"f": [3], "g": [4]}), [Unit({"f": on_line(1), "g": on_line(1)})])
    assert (values(done, "FNDA"), values(done, "DA"), values(done, "FNF")) == (["3,f", "4,g"], ["1,7"], ["1"])


def test_equal_mappings_under_other_indexes_of_one_path_are_one_function():
    first = Unit({"f": mapping([CODE], paths=[1])}, file_table(b"/project", b"a.c", b"b.c"))
    second = Unit({"f": mapping([CODE], paths=[2]), "g": on_line(1)}, file_table(b"/project", b"b.c", b"a.c"))
    done = lcov(profile({"f": [3], "g": [4]}), [first, second])
    assert (values(done, "SF"), values(done, "FNDA")) == (["/project/a.c", "/project/b.c"], ["3,f", "4,g"])


def test_a_static_function_loses_its_own_path_where_two_paths_become_one():
    units = [Unit({f"/{top}/a.c:{top}": on_line(1)}, file_table(f"/{top}".encode(), b"a.c")) for top in ("x", "y")]
    assert values(lcov(None, units, "--remap-path=/y=/x"), "FN") == ["1,x", "1,y"]


def test_a_later_binary_keeps_the_place_of_a_placeholder_that_an_earlier_one_had():
    placeholder = Unit({"f": mapping([region(ZERO)])}, hashes={"f": 0})
    real = Unit({"g": on_line(5), "f": mapping([CODE], paths=[2])}, file_table(b"/project", b"b.c", b"./b.c"))
    linked = elf({name: content + real.sections()[name] for name, content in placeholder.sections().items()})
    assert values(lcov(profile({"f": [3], "g": [4]}), [placeholder, linked]), "FNDA")[-2:] == ["3,f", "4,g"]


def lines_of_instantiations(content, counts):
    """The total and the missed lines for each list of counts. Many take turns, so that a thread meets each."""
    functions = {f"f{number}": each for number, each in enumerate(counts * 100)}
    done = cover("report", profile(functions), [Unit(dict.fromkeys(functions, content))], "--show-functions")
    rows = [tuple(map(int, line.split()[4:6])) for line in done.stdout.splitlines() if line.startswith("f")]
    assert rows == rows[: len(counts)] * 100
    return rows[: len(counts)]


def test_instantiations_with_equal_and_unequal_counts_are_measured_apart():
    """Line 3 begins with skipped text only if the count stays the same where the second region ends."""
    nested = [region(counter(0), spanned=4), region(counter(1), 0, 2, 2, 2), region(counter(2)), region(SKIPPED, 1, 5)]
    assert lines_of_instantiations(mapping(nested), [[1, 1, 1], [2, 1, 1]]) == [(4, 0), (5, 0)]


def test_instantiations_whose_counts_cancel_out_are_measured_apart():
    """Two regions with one range add up, and 2^63 twice is 0."""
    twice = mapping([region(counter(0)), region(counter(1), 0)])
    assert lines_of_instantiations(twice, [[2**63, 2**63], [1, 1]]) == [(1, 1), (1, 0)]


def test_cobertura_lists_a_branch_on_a_line_without_a_count():
    regions = [region(counter(0), spanned=2), region(SKIPPED), region(branch(counter(0), counter(1)), 0)]
    done = cover("export", profile({"f": [3, 0]}), [Unit({"f": mapping(regions)})], "--format=cobertura")
    root = ElementTree.fromstring(done.stdout)
    lines = [(line.get("number"), line.get("condition-coverage")) for line in root.iterfind(".//class/lines/line")]
    assert lines == [("1", None), ("2", "50% (1/2)"), ("3", None)]
    assert [root.get(key) for key in ("lines-valid", "branches-valid", "branches-covered")] == ["3", "2", "1"]


ODD_NAME = 'f"<&\\\nend_of_record\x1b[2J\u202e'
ODD = Unit({ODD_NAME: on_line(1)}, file_table(b"/project", b"caf\xe9\r\nDA:9,9]]>.c"))


def test_names_and_paths_stay_text_in_lcov():
    done = lcov(None, [ODD])
    assert values(done, "SF") == ["/project/caf\udce9\\x0d\\x0aDA:9,9]]>.c"]
    assert values(done, "FN") == ['1,f"<&\\\\x0aend_of_record\\x1b[2J\u202e']
    assert values(done, "DA") == ["1,0"]


def test_names_and_paths_stay_text_in_json():
    (function,) = json.loads(cover("export", None, [ODD], binary=True).stdout)["data"][0]["functions"]
    assert (function["name"], function["filenames"]) == (ODD_NAME, ["/project/caf\ufffd\r\nDA:9,9]]>.c"])


def test_names_and_paths_stay_text_in_cobertura():
    root = ElementTree.fromstring(cover("export", None, [ODD], "--format=cobertura", binary=True).stdout)
    assert root.find(".//class").get("filename") == r"/project/caf\xe9\x0d\x0aDA:9,9]]>.c"
    assert root.find(".//method").get("name") == r'f"<&\\x0aend_of_record\x1b[2J\xe2\x80\xae'


@pytest.mark.parametrize("options", [[], ["--show-functions"]])
def test_names_and_paths_stay_text_in_tables(options):
    table = cover("report", None, [ODD], *options).stdout
    assert r"caf\xe9\x0d\x0aDA" in table
    assert table.replace("\n", "").isprintable()
