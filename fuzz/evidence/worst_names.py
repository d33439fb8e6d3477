"""Text profiles with the names that cost most to demangle and to pair. Each name has OLD in it."""

import itertools
import string
from collections.abc import Callable

from encoding import Budget, Builder

OLD, NEW = b"old", b"new"
DOUBLINGS = 30


def identifier(number: int) -> bytes:
    name = b"%s%x" % (OLD, number)
    return b"%d%s" % (len(name), name)


def cxx_doubling(number: int) -> bytes:
    """Each parameter is a pair of the one before."""
    earlier = (string.digits + string.ascii_uppercase).encode()[:DOUBLINGS]
    return b"_Z%s1AIiiE" % identifier(number) + b"".join(b"S_IS%c_S%c_E" % (digit, digit) for digit in earlier)


def rust_doubling(number: int) -> bytes:
    digits = (string.digits + string.ascii_letters).encode()
    body = b"INvC1a" + identifier(number)
    last, body = len(body), body + b"TuuE"
    for _ in range(DOUBLINGS):
        reference = b"B%c%c_" % (digits[(last - 1) // 62], digits[(last - 1) % 62])
        last, body = len(body), body + b"T" + 2 * reference + b"E"
    return b"_R" + body + b"E"


def functions(name_of: Callable[[int], bytes]) -> Builder:
    """All have one hash, so that any could be another's new name."""

    def build(budget: Budget) -> bytes:
        return b":ir\n" + b"".join(budget.fill(name_of(number) + b"\n7\n2\n9\n9\n" for number in itertools.count()))

    return build


NAME_INPUTS: dict[str, Builder] = {
    "names-cxx-doubling": functions(cxx_doubling),
    "names-rust-doubling": functions(rust_doubling),
    "names-deep": functions(lambda number: b"_Z%s%si" % (identifier(number), b"P" * 1000)),
    "names-overloads": functions(lambda number: b"_Z1f" + identifier(number)),
    "names-static": functions(lambda number: b"%s%x.c;f" % (OLD, number)),
}
