"""A profile's counts, as plain values."""

import json

from support.command import profvet


def counters(path):
    """Each function's counters, by name."""
    functions = json.loads(profvet("convert", path, "--to", "json").stdout)["functions"]
    return {function["name"]: [int(count) for count in function["counters"]] for function in functions}
