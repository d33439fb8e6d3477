"""convert --to json, for instrumentation profiles."""

import json

from support.command import CORPUS, profvet

MAIN_HASH = "15822663052811949562"


def as_json(content):
    text = profvet("convert", "-", "--to", "json", stdin=content).stdout
    assert text.isascii()
    return json.loads(text)


def test_every_part_with_all_64_bits():
    profile = as_json(
        ":ir\n:temporal_prof_traces\n1\n4\n2\nmain\n"
        "main\n18446744073709551615\n2\n9007199254740993\n0\n$2\n0x1\n0xf0\n"
        "2\n0\n2\n2\nmain:7\n** External Symbol **:3\n0\n1\n1\n1\n64:5\n"
    )
    main = {"name": "main", "name_hash": MAIN_HASH}
    assert profile == {
        "schema": 1,
        "family": "instr",
        "format": "text",
        "version": 0,
        "kind": "IR-level",
        "flags": ["ir", "temporal"],
        "binary_ids": [],
        "traces_seen": "4",
        "traces": [{"weight": "2", "name_hashes": [MAIN_HASH]}],
        "functions": [
            main
            | {
                "hash": "18446744073709551615",
                "counters": ["9007199254740993", "0"],
                "bitmap": "01f0",
                "call_sites": [[main | {"count": "7"}, {"external": True, "count": "3"}], []],
                "memop_sites": [[{"size": "64", "count": "5"}]],
            }
        ],
    }


def test_a_raw_file_has_its_version_and_build_id():
    content = (CORPUS / "raw/v10-ir.profraw").read_bytes()
    profile = as_json(content)
    assert (profile["format"], profile["version"]) == ("raw", 10)
    assert profile["binary_ids"] == [content[136 : 136 + content[128]].hex()]


def test_no_functions():
    assert as_json(":ir\n")["functions"] == []


def test_names_stay_exact():
    name = 'caf\u00e9 "\\ \x1b[2J \u202e'
    (function,) = as_json(f":ir\n{name}\n1\n1\n1\n")["functions"]
    assert function["name"] == name


def test_a_name_that_is_not_utf8_is_also_given_in_hexadecimal():
    (function,) = as_json(b":ir\ncaf\xe9\n1\n1\n1\n")["functions"]
    assert (function["name"], function["name_hex"]) == ("caf\\xe9", "636166e9")
