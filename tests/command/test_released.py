"""What docs/compatibility.md promises. The files in tests/data/released stand for what users have stored or written
their scripts against, so a failure here is mended in the command and never by renewing them."""

import json
import re

import pytest
from support.command import FIELD, ROOT, profvet

RELEASED = ROOT / "tests" / "data" / "released"
FOR_PEOPLE = {"message", "kind", "cause", "remedy"}
SOURCES = {"instr": "tally-v10.profraw", "sample": "sample.prof", "guids": "sample-md5.extbin"}


def rows(name):
    return [line.split() for line in (RELEASED / name).read_text().splitlines() if not line.startswith("#")]


def assert_kept(stored, fresh, place):
    """Allows new keys and other wording."""
    assert type(fresh) is type(stored), place
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert key in fresh, f"{place}.{key}"
            assert_kept(value, value if key in FOR_PEOPLE else fresh[key], f"{place}.{key}")
    elif isinstance(stored, list):
        assert len(fresh) == len(stored), place
        for index, value in enumerate(stored):
            assert_kept(value, fresh[index], f"{place}[{index}]")
    else:
        assert fresh == stored, place


@pytest.mark.parametrize("row", rows("commands.txt"), ids=lambda row: row[0])
def test_json_and_exit_codes(row):
    name, status, *args = row
    fresh = json.loads(profvet(*args, cwd=FIELD, status=int(status)).stdout)
    assert_kept(json.loads((RELEASED / "json" / f"{name}.json").read_text()), fresh, name)


@pytest.mark.parametrize("path", sorted((RELEASED / "written").iterdir()), ids=lambda path: path.name)
def test_written_profiles_are_read_with_their_counts(path):
    profvet("check", path)
    figures = json.loads(profvet("diff", "--format", "json", FIELD / SOURCES[path.stem], path).stdout)
    assert figures["overlap_percent"] == 100
    assert figures["new"]["functions"] == figures["base"]["functions"]
    # gcov stores no totals.
    assert path.suffix == ".gcov" or figures["new"]["total_count"] == figures["base"]["total_count"]


def test_options_stay():
    for command, *options in rows("options.txt"):
        offered = re.findall(r"--?[\w-]+", profvet(command, "--help").stdout)
        assert set(options) <= set(offered), command


def test_rules_keep_their_names_and_order():
    stored = [name for (name,) in rows("rules.txt")]
    fresh = [rule["rule"] for rule in json.loads(profvet("rules", "--format", "json").stdout)["rules"]]
    assert fresh[: len(stored)] == stored
