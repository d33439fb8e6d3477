"""A small compressed file can hold a very long name."""

import json

from support.command import profvet, write

MIB = 1 << 20


def compressed(name):
    profvet("merge", "--extbinary", "--compress-all-sections", write("text", f"{name}:5:1\n 1: 5\n"), "-o", "packed")
    return "packed"


def test_an_inflated_name_is_held_once():
    name = "n" * (8 * MIB)
    shown = profvet("show", "--show-format=json", f"--max-memory={12 * MIB}", compressed(name))
    assert json.loads(shown.stdout)[0]["name"] == name


def test_a_listing_pays_for_escapes():
    """The name's 18 MiB of escapes would fit in the 32 MiB that are allowed, were they free."""
    packed = compressed("n" + "\x02" * (3 * MIB))
    refused = profvet("show", "--show-format=json", "--max-expansion=10", packed, status=1)
    assert "limit max-expansion" in refused.stderr
