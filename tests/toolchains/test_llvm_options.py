"""Each option of llvm-profdata 22 is taken, or refused by name, and docs/llvm-profdata.md says which."""

import re

import pytest
from support.command import ROOT, profvet
from toolchain import llvm

# LLVM's libraries define these, so that no command's help lists them, but each changes what merge writes.
LIBRARY_OPTIONS = {
    "merge": [
        "correlate",
        "debug-file-directory",
        "fs-discriminator-pass",
        "profile-isfs",
        "extbinary-write-vtable-type-prof",
        "generate-merged-base-profiles",
        "profile-summary-cutoff-cold",
        "profile-summary-cold-count",
        "write-prev-version",
        "profile-summary-contextless",
        "profile-summary-cutoff-hot",
        "profile-summary-hot-count",
        "profile-symbol-list-cutoff",
    ],
    "show": ["fs-discriminator-pass", "profile-isfs"],
    "overlap": ["fs-discriminator-pass", "profile-isfs"],
}


def documented_as_refused(command):
    page = (ROOT / "docs/llvm-profdata.md").read_text()
    return set(re.findall(r"`--([\w-]+)`", re.search(rf"^\| `{command}` \|.*\|(.*)\|$", page, re.MULTILINE)[1]))


@pytest.mark.parametrize("command", ["merge", "show", "overlap", "order"])
def test_no_option_is_unknown(command):
    listing = llvm(22, "llvm-profdata", command, "--help-hidden").stdout
    names = re.findall(r"^ +--?([\w-]+)", listing, re.MULTILINE)
    assert "output" in names
    refused = set()
    for name in names + LIBRARY_OPTIONS.get(command, []):
        done = profvet(command, f"--{name}", status=None)
        assert "has no option" not in done.stderr
        if f"--{name} is an option of llvm-profdata that profvet does not support" in done.stderr:
            assert done.returncode == 1
            refused.add(name)
    assert refused == documented_as_refused(command) | {"print-options", "print-all-options"}
