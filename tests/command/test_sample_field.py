"""The sample profiles that users have had trouble with."""

import json

import pytest
from support.command import FIELD, profvet

WORK, LEAF = "9204417991963109735", "7399155579282764986"
NAMED = "work:300:10\n 1: 100\n 2: 200 leaf:200\nleaf:200:200\n 1: 200\n"
DOUBLED = "work:600:20\n 1: 200\n 2: 400 leaf:400\nleaf:400:400\n 1: 400\n"


def hashed(text):
    return text.replace("work", WORK).replace("leaf", LEAF)


def merged(*names):
    return profvet("merge", "--text", *(FIELD / name for name in names)).stdout


def test_a_byte_order_mark_is_named_and_is_no_part_of_a_name():
    report = profvet("check", FIELD / "sample-bom.prof", status=1)
    assert "error[byte-order-mark]" in report.stdout
    assert "byte 0" in report.stdout
    assert merged("sample-bom.prof") == NAMED


def test_an_empty_file_is_called_empty():
    assert "error[empty-file]" in profvet("check", FIELD / "sample-empty.prof", status=1).stdout


def test_a_profile_with_no_functions_is_a_warning():
    path = FIELD / "sample-no-functions.extbin"
    assert "warning[empty-profile]: 0 functions, 0 samples" in profvet("check", path).stdout
    assert "error[too-few-functions]" in profvet("check", "--min-functions", 1, path, status=1).stdout


def test_samples_merge_with_no_kind_flag():
    assert merged("sample.prof", "sample-second.prof") == (
        "work:350:11\n 1: 120\n 2: 200 leaf:200\n 3: 30\nleaf:200:200\n 1: 200\n"
    )


@pytest.mark.parametrize("order", [1, -1])
def test_named_and_md5_inputs_meet(order):
    assert merged(*["sample.prof", "sample-md5.extbin"][::order]) == DOUBLED


def test_decimal_names_are_not_hashed_again():
    profvet("convert", FIELD / "sample-md5-as-text.prof", "--to", "extbinary", "--use-md5", "-o", "out")
    assert profvet("convert", "out", "--to", "text").stdout == hashed(NAMED)
    assert merged("sample-md5-as-text.prof", "sample-md5.extbin") == hashed(DOUBLED)


def test_compact_binary_is_read():
    assert merged("sample-compact.afdo") == hashed(NAMED)


@pytest.mark.parametrize("command", [("convert", "--to", "extbinary"), ("merge",)])
def test_extbinary_keeps_the_partial_flag_and_the_symbols(command):
    assert profvet(*command, FIELD / "sample-symlist-partial.extbin", "-o", "out").stderr == ""
    profile = json.loads(profvet("convert", "out", "--to", "json").stdout)
    assert (profile["flags"], profile["symbols"]) == (["partial"], ["cold_one", "cold_two"])


def test_text_names_both_losses():
    warnings = profvet("convert", FIELD / "sample-symlist-partial.extbin", "--to", "text").stderr
    assert "cannot hold the symbol list of 2 names" in warnings
    assert "cannot hold the partial flag" in warnings
