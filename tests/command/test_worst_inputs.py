"""The outcomes of the worst inputs, at an eighth of the size at which fuzz/evidence/worst.py measures their cost."""

import os
import re
import sys

import pytest
from support.command import ROOT, profvet, write

sys.path.insert(0, str(ROOT / "fuzz" / "evidence"))
from encoding import MIB, Budget
from worst import INPUTS

# The inputs that each limit refuses. All others are read.
REFUSED_BY = {
    "max-inflate-ratio": r"(raw|indexed|extbinary)-long-(\w+-)?name(-.*)?|raw-repeated-name"
    r"|extbinary-(similar-names|repeated-(names|symbols|function)|context-strings|many-cutoffs)",
    "max-expansion": r"(raw|indexed)-one-name.*|raw-shared-.*|raw-absent-sites|instr-text-growing-site"
    r"|binary-repeated-context|extbinary-(many-lines|.*-callees|deep|long-.*contexts)",
    "max-depth": r"sample-text-long-context|(binary|gcov)-deep",
}
# These are read, but spell a long name so often that the output is refused.
TOO_LONG_AS = {
    "raw-long-target": ["text", "json"],
    "indexed-long-trace": ["text"],
    "binary-one-name": ["text", "json"],
    "gcov-one-name": ["text", "json"],
}


def limit_in(text):
    found = re.search(r"error\[limit\]: .*\(limit ([a-z-]+)\)", text)
    return found and found[1]


@pytest.mark.parametrize("name", INPUTS)
def test_it_is_read_or_meets_its_limit(name):
    limit = next((limit for limit, names in REFUSED_BY.items() if re.fullmatch(names, name)), None)
    write("input", INPUTS[name](Budget(MIB // 8)))
    assert limit_in(profvet("merge", "input", "-o", os.devnull, status=1 if limit else 0).stderr) == limit
    for target in TOO_LONG_AS.get(name, []):
        assert limit_in(profvet("convert", "input", "--to", target, "-o", "out", status=1).stderr) == "max-expansion"
        assert os.listdir() == ["input"]
