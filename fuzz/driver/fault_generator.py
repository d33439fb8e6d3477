"""Makes subtle faults mechanically, and tells which of them can be observed."""

import os
import random
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from driver import builds
from driver.faults import Fault, Workshop, write_faults
from driver.findings import replay
from driver.targets import READERS, ROOT, CampaignError, Target, contents, files_in, store

CACHE = re.compile(r"lib/(core/cache|formats/\w+/(layout_cache|known_names|name_chunks)|merge/whole_runs)\.c")
MERGE_PATH = re.compile(r"lib/(merge/\w+|core/cache|api/(merger|prepared))\.c")
# The targets that run a file. The first pattern that is found in its path decides.
TARGETS_OF = {
    CACHE.pattern: "fast-merge",
    "salvage": "repair",
    "lib/merge/|api/(merger|prepared)": "merge fast-merge",
    "formats/raw/": "raw fast-merge",
    "formats/indexed/": "indexed",
    "formats/instr_text/": "instr-text",
    "formats/instr_shared/": "raw indexed",
    "sample/(text|parse_context)": "sample-text",
    "sample/gcov": "gcov",
    "sample/binary_read": "binary compact",
    "formats/sample/": "extbinary compact",
    "formats/object/": "object",
    "formats/mapping/": "mapping",
    "formats/memprof/": "memprof-section",
    "formats/memprof_raw/": "memprof-raw",
    "formats/memprof_yaml/": "memprof-yaml",
    "": "detect",
}

OFF_BY_ONE = {"<": "<=", ">": ">=", "<=": "<", ">=": ">"}
COMMENT_OR_TEXT = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
# A comparison whose parentheses, two deep at most, are balanced. clang-format puts spaces around every operator.
TERM = r"(?:[\w.\[\]*-]|->|\((?:[^()]|\([^()]*\))*\))+"
SIDE = rf"{TERM}(?: (?:[-+*/%]|<<|>>) {TERM})*"
CONDITION = rf"(?:{SIDE} (?:[<>]=?|[=!]=) {SIDE}|!?(?:pv_str_equal|same_\w+)\((?:[^()]|\([^()]*\))*\))"
FIRST_CONDITION = re.compile(rf"(?:^|(?<=return )|(?<=if \()){CONDITION} (?:&&|\|\|)(?: |$)")
LATER_CONDITION = re.compile(rf" (?:&&|\|\|) {CONDITION}(?=[);]| &&| \|\||$)")


def changes_of(code: str) -> Iterator[tuple[str, int, int, str]]:
    """The kind, the span and the new text of each change to one line."""
    for found in re.finditer(r"(?<= )([<>]=?|!=)(?= )", code):
        if found[0] == "!=":
            yield from (("one direction", *found.span(), sign) for sign in "<>")
        else:
            yield "off by one", *found.span(), OFF_BY_ONE[found[0]]
    for found in (*FIRST_CONDITION.finditer(code), *LATER_CONDITION.finditer(code)):
        yield "dropped condition", *found.span(), ""


def faults_in(file: str, source: str) -> Iterator[tuple[str, Fault]]:
    """Passes over the heads of loops, where a fault shows on any input."""
    masked = COMMENT_OR_TEXT.sub(lambda found: re.sub(r"[^\n]", "_", found[0]), source)
    targets = next(names for pattern, names in TARGETS_OF.items() if re.search(pattern, file))
    for number, (whole, code) in enumerate(zip(source.splitlines(), masked.splitlines(), strict=True), 1):
        line = whole.strip()
        if line.startswith(("for (", "#")) or source.count(line) != 1:
            continue
        for kind, start, end, text in changes_of(code.strip()):
            is_key = kind == "dropped condition" and CACHE.fullmatch(file)
            named = "field of a cache key" if is_key else kind
            name = f"{file}:{number}:{start + 1}, {named} {text}".strip()
            yield named, Fault(name, targets, file, line, (line[:start] + text + line[end:]).strip())


def candidates(seed: int) -> list[Fault]:
    """In random order, with the kinds taking turns. `target` holds several names."""
    kinds = defaultdict(list)
    for path in sorted((ROOT / "lib").rglob("*.c")):
        file = str(path.relative_to(ROOT))
        if READERS.fullmatch(file) or MERGE_PATH.fullmatch(file):
            for kind, fault in faults_in(file, path.read_text()):
                kinds[kind].append(fault)
    order = random.Random(seed)
    for faults in kinds.values():
        order.shuffle(faults)
    return [fault for turn in zip_longest(*kinds.values()) for fault in turn if fault]


def results_of(program: Path, inputs: Path) -> bytes | None:
    """The status of each read, and a digest of each output. None if an input fails."""
    paths = files_in(inputs)
    env = os.environ | {"PROFVET_SHOW_RESULTS": "1", "ASAN_OPTIONS": "symbolize=0:malloc_context_size=0"}
    argv: list[str | Path] = ["sh", "-c", f'ulimit -c 0 -t {10 + len(paths) // 20}; exec "$@"', "sh", program]
    done = subprocess.run(
        [*argv, *(path.name for path in paths)], cwd=inputs, env=env, capture_output=True, check=False
    )
    return None if done.returncode else done.stdout


class Triage:
    """A fault can be observed if some known input fails with it and passes without it."""

    def __init__(self, targets: list[Target], out: Path, scratch: Path, jobs: int) -> None:
        self.workshop = Workshop(targets, scratch, jobs)
        self.targets = {target.name: target for target in targets}
        self.scratch = scratch
        self.expected = {}
        for target in targets:
            store(target.seeds(), scratch / "seeds" / target.name)
            known = store(target.corpus() + contents(out / target.name / "corpus"), scratch / "known" / target.name)
            self.expected[target.name] = results_of(self.workshop.intact / target.program, known)
            if self.expected[target.name] is None:
                raise CampaignError(f"an input of {target.name} fails with no fault; run a campaign to see which")

    def judge(self, fault: Fault) -> tuple[str, Fault | None]:
        """Returns the verdict, and the fault with the target that observes it."""
        with tempfile.TemporaryDirectory() as name:
            objects = self.workshop.compile(fault, Path(name))
            verdict = "change nothing that is known" if objects else "do not compile"
            for target in (self.targets[each] for each in fault.target.split() if objects and each in self.targets):
                program = self.workshop.link(objects or [], target, Path(name))
                if replay(program, files_in(self.scratch / "seeds" / target.name)):
                    return "fail on a valid seed", replace(fault, target=target.name)
                results = results_of(program, self.scratch / "known" / target.name)
                if results is None:
                    return "fail on another known input", replace(fault, target=target.name)
                if results != self.expected[target.name]:
                    verdict = "change a result, but fail no check"
            return verdict, None


def generate(targets: list[Target], count: int, seed: int, out: Path, jobs: int) -> bool:
    """Writes `count` faults that can be observed to DIR/faults.ini, or as many as there are."""
    names = {target.name for target in targets}
    waiting = [fault for fault in candidates(seed) if names.intersection(fault.target.split())]
    needed = [target for target in targets if any(target.name in fault.target.split() for fault in waiting)]
    if not waiting:
        raise CampaignError("no fault is generated for these targets")
    verdicts: Counter[str] = Counter()
    kept: list[Fault] = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(jobs) as pool:
        triage = Triage(needed, out, Path(scratch), jobs)
        try:
            for fault, (verdict, observed) in zip(waiting, pool.map(triage.judge, waiting), strict=True):
                builds.say(f"{fault.name}: among those that {verdict}")
                verdicts[verdict] += 1
                kept += [observed] if observed else []
                write_faults(kept, out / "faults.ini")
                if len(kept) == count:
                    break
        finally:
            pool.shutdown(cancel_futures=True)
    print(f"tried {verdicts.total()} of {len(waiting)} faults: " + "; ".join(f"{n} {v}" for v, n in verdicts.items()))
    print(f"{len(kept)} can be observed, and are in {out / 'faults.ini'}")
    return len(kept) == count
