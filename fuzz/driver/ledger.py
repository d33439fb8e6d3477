"""What each run of a campaign did, one JSON object a line."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass
class Tally:
    target: str
    engine: str
    revision: str = ""  # of the code, in a full campaign
    seconds: float = 0
    cpu_seconds: float = 0
    execs: int = 0
    edges: int = 0
    all_edges: int = 0
    new_findings: int = 0

    def add(self, later: "Tally") -> None:
        """Edges are those of the later run, since another build numbers them anew."""
        self.seconds += later.seconds
        self.cpu_seconds += later.cpu_seconds
        self.execs += later.execs
        self.new_findings += later.new_findings
        if later.edges:
            self.edges, self.all_edges = later.edges, later.all_edges


def record(out: Path, tally: Tally) -> None:
    rounded = asdict(tally) | {"seconds": round(tally.seconds, 1), "cpu_seconds": round(tally.cpu_seconds, 1)}
    with (out / "ledger.jsonl").open("a") as ledger:
        print(json.dumps(rounded), file=ledger)


def total(out: Path, target: str, engine: str, revision: str = "") -> Tally:
    """Of all revisions, unless one is given."""
    path = out / "ledger.jsonl"
    result = Tally(target, engine)
    for line in path.read_text().splitlines() if path.exists() else []:
        try:
            tally = Tally(**json.loads(line))
        except (ValueError, TypeError):  # a line that a kill or a full disk cut short
            continue
        if (tally.target, tally.engine) == (target, engine) and revision in ("", tally.revision):
            result.add(tally)
    return result
