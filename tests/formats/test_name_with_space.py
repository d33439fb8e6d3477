"""In instrumentation text, white space after a name is part of it, as it is for LLVM."""

from support.command import profvet, write
from support.reports import rules


def test_the_name_is_kept_and_flagged():
    write("in", "f \n1\n1\n5\n\nf\n1\n1\n7\n")
    assert rules("in") == ["garbled-name"]
    text = profvet("convert", "in", "--to", "text").stdout
    assert [line for line in text.splitlines() if line.startswith("f")] == ["f", "f "]
