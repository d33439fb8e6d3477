"""The corpus's instrumentation profiles, and reading their text without profvet's help."""

import itertools
import re
from pathlib import Path

from support.command import CORPUS, profvet

FILES = sorted(
    f"{folder}/{path.name}" for folder in ("raw", "indexed", "instr-text") for path in (CORPUS / folder).iterdir()
)


def stored_text(file):
    """What the file's own release printed for it."""
    return CORPUS / "expected" / Path(file).with_suffix(".txt")


def content(text, release=22):
    """A text profile without what releases print differently: comments, the order of records, and that of values
    with equal counts. Before release 18, nothing marks byte coverage."""
    directives, blocks = [], []
    for block in text.split("\n\n"):
        lines = [line for line in block.splitlines() if line and not line.startswith("#")]
        directives += [line for line in lines if line.startswith(":")]
        runs = itertools.groupby((line for line in lines if not line.startswith(":")), key=lambda line: ":" in line)
        blocks.append([line for are_values, run in runs for line in (sorted(run) if are_values else run)])
    if release < 18:
        directives = [line for line in directives if line != ":single_byte_coverage"]
    return directives, sorted(filter(None, blocks))


def counters_in(text):
    """Each function's counters by name, from text in LLVM's layout."""
    record = r"^(.+)\n# Func Hash:\n\d+\n# Num Counters:\n\d+\n# Counter Values:\n((?:\d+\n)+)"
    return {name: [int(count) for count in counts.split()] for name, counts in re.findall(record, text, re.MULTILINE)}


def counters_of(path):
    return counters_in(profvet("convert", path, "--to", "text", "--allow-loss").stdout)


def merged(*args, **options):
    """The counters that a merge gives."""
    return counters_in(profvet("merge", "--text", *args, **options).stdout)


def as_text(functions):
    """An IR-level text profile with these counters by name."""
    records = ([name, 1, len(counters), *counters] for name, counters in functions.items())
    return "".join(f"{line}\n" for line in itertools.chain([":ir"], *records))
