"""Puts measured figures into docs/fuzzing.md."""

from driver.targets import ROOT, CampaignError

PAGE = ROOT / "docs" / "fuzzing.md"


def record(options: str, figures: str) -> None:
    """Replaces what stands between the comment that names the options and the next `<!-- end -->`."""
    start, end = f"<!-- fuzz/campaign {options} --record -->\n", "<!-- end -->\n"
    before, has_start, rest = PAGE.read_text().partition(start)
    _, has_end, after = rest.partition(end)
    if not (has_start and has_end):
        raise CampaignError(f"{PAGE} has no place for the figures of {options}")
    PAGE.write_text(f"{before}{start}{figures}\n\n{end}{after}")
