"""A listing that can be read back holds exactly what was listed, whatever the names spell."""

import hashlib
import json

import pytest
from support.command import not_on_windows, profvet, write
from support.instr import as_text


def name_hash(name):
    return hashlib.md5(name, usedforsecurity=False).digest()[:8]


def raw_with_name(name):
    """No text profile can hold these names, so one of the same size is replaced in a raw file."""
    stand_in = b"Z" * len(name)
    write("text", as_text({stand_in.decode(): [5]}) + "1\n0\n1\n1\n" + stand_in.decode() + ":3\n")
    raw = profvet("convert", "text", "--to", "raw", "--plain-names", "-o", "-", binary=True).stdout
    assert raw.count(stand_in) == 1
    return write("raw", raw.replace(stand_in, name).replace(name_hash(stand_in), name_hash(name)))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (b"f\n1\n1\n9\ng", r"f\x0a1\x0a1\x0a9\x0ag"),
        (b"f\r\0g", r"f\x0d\x00g"),
        (b"#note", r"\x23note"),
        (b":csir", r"\x3acsir"),
        (b"1234", r"\x31234"),
        (b"$123", r"\x24123"),
        (b"    ", r"\x20   "),
        (b"\xef\xbb\xbff", r"\xef\xbb\xbff"),
        (b"$s4main", "$s4main"),
    ],
)
def test_a_name_in_show_text_stays_one_name(name, shown):
    listing = profvet("show", "--all-functions", "--text", raw_with_name(name)).stdout
    assert f"\n{shown}:3\n" in listing
    (function,) = json.loads(profvet("convert", write("listing", listing), "--to", "json").stdout)["functions"]
    assert (function["name"].rstrip(), function["counters"]) == (shown.rstrip(), ["5"])


@not_on_windows("no file's name can hold a control character")
def test_a_path_stays_one_entry_of_a_list():
    write("folder/a\n9,b", "")
    assert profvet("merge", "--dump-input-file-list", "folder").stdout == "1,folder/a\\x0a9,b\n"
