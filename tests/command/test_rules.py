import json
import re

from support.command import ROOT, profvet


def test_the_page_is_current():
    page = (ROOT / "docs/rules.md").read_text()
    assert page == profvet("rules", "--format", "markdown").stdout, (
        "run: profvet rules --format markdown >docs/rules.md"
    )


def test_every_rule_of_the_header_is_listed():
    header = (ROOT / "lib/include/profvet/findings.h").read_text()
    expected = [name.lower().replace("_", "-") for name in re.findall(r"PV_R_(\w+) = \d+", header)]
    assert [rule["rule"] for rule in json.loads(profvet("rules", "--format", "json").stdout)["rules"]] == expected
    assert re.findall(r"^(\S+) \((?:error|warning)\)$", profvet("rules").stdout, re.MULTILINE) == expected


def test_one_rule():
    (rule,) = json.loads(profvet("rules", "stale-profile", "--format", "json").stdout)["rules"]
    assert " ".join(profvet("rules", "stale-profile").stdout.split()) == (
        f"stale-profile (error) Cause: {rule['cause']} What to do: {rule['remedy']}"
    )


def test_a_mistyped_rule():
    assert "did you mean stale-profile?" in profvet("rules", "stale_profile", status=2).stderr
