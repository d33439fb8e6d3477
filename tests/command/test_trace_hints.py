"""The longest trace is offered as a remedy only where it is one."""

import pytest
from support.command import CORPUS, profvet

RUN = CORPUS / "raw/v10-temporal.profraw"


@pytest.mark.parametrize(
    ("option", "is_offered"), [("--temporal-profile-max-trace-length=1", True), ("--raw", False), ("--llvm=14", False)]
)
def test_hint(option, is_offered):
    said = profvet("merge", RUN, RUN, option, "--verbose", "-o", "sum").stderr
    assert "temporal trace" in said
    assert ("see --temporal-profile-max-trace-length" in said) == is_offered
