"""Runs export and report on mappings that a test has written, and reads their output."""

from support.command import profvet, write
from support.mapping import counter, difference, mapping, region

CODE = region(counter(0))
# if (...) { line 2 } else { line 3 }, where the second count is the first less the other.
IF_ELSE = mapping(
    [region(counter(0), spanned=3), region(counter(1)), region(difference(0))], expressions=[(counter(0), counter(1))]
)


def on_line(line):
    """The mapping of a function of one line."""
    return mapping([region(counter(0), line)])


def profile(functions, hashes=None, bitmaps=None):
    """A text profile with these counters by name. A function that `hashes` lacks has the hash 1."""
    lines = []
    for name, counters in functions.items():
        lines += [name, (hashes or {}).get(name, 1), len(counters), *counters]
        if name in (bitmaps or {}):
            lines += [f"${len(bitmaps[name])}", *bitmaps[name]]
    return "".join(f"{line}\n" for line in lines)


def cover(command, text, binaries, *args, **options):
    """The binaries become the files bin0, bin1 and so on."""
    objects = [f"--object={write(f'bin{i}', bytes(binary))}" for i, binary in enumerate(binaries)]
    counts = ["--instr-profile", write("profile", text)] if text else ["--empty-profile"]
    return profvet(command, *counts, *objects, *args, **options)


def lcov(text, binaries, *args, **options):
    return cover("export", text, binaries, "--format=lcov", *args, **options)


def values(done, key):
    """What follows `key:` on each such line of an lcov file."""
    return [line.partition(":")[2] for line in done.stdout.split("\n") if line.startswith(f"{key}:")]
