"""Makes small text profiles, and reads check's JSON report."""

import json

from support.command import profvet, write


def instr(path, functions, kind="ir"):
    """`functions` maps a name, or a (name, hash), to its counters."""
    text = f":{kind}\n"
    for key, counters in functions.items():
        name, function_hash = key if isinstance(key, tuple) else (key, 1)
        text += "\n".join(map(str, (name, function_hash, len(counters), *counters))) + "\n\n"
    return write(path, text)


def check(*args, status=0, **options):
    report = json.loads(profvet("check", "--format", "json", *args, status=status, **options).stdout)
    assert status is None or report["passed"] == (status == 0)
    return report


def findings(report):
    return [finding for file in report["files"] for finding in file["findings"]] + report["findings"]


def rules(*args, status=0):
    return [finding["rule"] for finding in findings(check(*args, status=status))]


def only(rule, *args, status=1):
    """The message of the check's one finding, which must be of this rule."""
    found = findings(check(*args, status=status))
    assert [finding["rule"] for finding in found] == [rule]
    return found[0]["message"]
