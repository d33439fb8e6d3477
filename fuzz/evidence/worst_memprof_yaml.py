"""The costliest memory profiles in YAML that we know how to build."""

import itertools
from collections.abc import Callable, Iterable

from encoding import Builder, names

FRAME = b"{Function: %s, LineOffset: 1, Column: 1, IsInlineFrame: n}"
RECORDS = b"---\nHeapProfileRecords:\n"
CALL = RECORDS + b"- GUID: f\n  CallSites:\n  - Frames: [" + FRAME % b"f" + b"]\n"
DATA = b"---\nDataAccessProfiles:\n"


def text(head: bytes, items: Callable[[], Iterable[bytes]], tail: bytes = b"") -> Builder:
    return lambda budget: head + b"".join(budget.fill(items())) + tail


def each_name(item: bytes) -> Callable[[], Iterable[bytes]]:
    return lambda: (item % name for name in names())


def repeated(item: bytes) -> Callable[[], Iterable[bytes]]:
    return lambda: itertools.repeat(item)


YAML_INPUTS: dict[str, Builder] = {
    "yaml-nested": text(RECORDS + b"- ", repeated(b"[")),
    "yaml-aliases": text(RECORDS + b"- &a {GUID: f}\n", repeated(b"- *a\n")),
    "yaml-tag-directives": text(CALL + b"...\n", each_name(b"%%TAG !%s! a\n"), b"---\n"),
    "yaml-many-records": text(RECORDS, each_name(b"- GUID: %s\n")),
    "yaml-many-callees": text(CALL + b"    CalleeGuids: [", each_name(b"%s,"), b"f]\n"),
    "yaml-deep-stack": text(CALL + b"  - Frames:\n", each_name(b"    - " + FRAME + b"\n")),
    "yaml-many-documents": text(CALL, repeated(b"---\n")),
    "yaml-long-name": text(RECORDS + b"- GUID: ", repeated(b"n" * 64), b"\n"),
    "yaml-repeated-access": text(
        DATA + b" SampledRecords:\n", each_name(b" - {Hash: 1, AccessCount: 1, Locations: [FileName: %s]}\n")
    ),
}
