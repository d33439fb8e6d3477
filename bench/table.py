"""The results as the Markdown table of docs/performance.md."""

from pathlib import Path

from jobs import Result

START, END = "<!-- bench/run writes from here -->\n", "<!-- to here -->\n"
HEADING = (
    "| job | input MB | LLVM s | profvet s | floor s | times faster | goal | gain from 2 threads | serial"
    " | LLVM MiB | profvet MiB |\n| --- |" + " ---: |" * 10
)


def mark_if_short(figure: str, meets_goal: bool) -> str:
    return figure if meets_goal else f"{figure} (short)"


def row(result: Result) -> str:
    cells = [
        result.job.name,
        f"{result.input_bytes / 1e6:.0f}",
        f"{result.peer.wall:.2f}",
        f"{result.ours.wall:.3f}",
        f"{result.floor:.3f}" if result.job.is_merge else "",
        mark_if_short(f"{result.times_faster:.1f}", result.is_fast_enough),
        str(result.job.times_faster),
        f"{result.thread_gain:.2f}",
        f"{result.serial_share:.0%}",
        f"{result.peer.peak_mib:.0f}",
        mark_if_short(f"{result.ours.peak_mib:.0f}", result.is_small_enough),
    ]
    return "| " + " | ".join(cells) + " |"


def replace_in(page: Path, method: str, results: list[Result]) -> None:
    before, rest = page.read_text().split(START)
    _, after = rest.split(END)
    table = "\n".join([HEADING, *map(row, results)])
    page.write_text(f"{before}{START}\n{method}\n\n{table}\n\n{END}{after}")
