"""The results as a bar chart in SVG. It has a background of its own, so it reads the same on light and dark pages."""

import math
from html import escape

from jobs import Result

WIDTH, MARGIN, ROW_HEIGHT, BAR_HEIGHT = 760, 20, 24, 16
BARS_LEFT, BARS_TOP, BARS_WIDTH = 150, 72, 430
PAPER, INK, FAINT_INK, GRID, BAR = "#f6f8fa", "#1f2328", "#59636e", "#d1d9e0", "#2f6fbd"
TICK_STEP = 10
TITLE = "Times faster than LLVM 22"


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = INK, size: int = 13) -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}" font-size="{size}">'
        f"{escape(words)}</text>"
    )


def tick(times: int, scale: float, bottom: int) -> list[str]:
    x = BARS_LEFT + times * scale
    return [
        f'<path d="M{x:.1f} {BARS_TOP - 4}V{bottom}" stroke="{GRID}"/>',
        text(x, bottom + 16, str(times), "middle", FAINT_INK, size=12),
    ]


def bar(result: Result, scale: float, top: int) -> list[str]:
    length = result.times_faster * scale
    baseline = top + BAR_HEIGHT - 3
    seconds = f"{result.peer.wall:.2f} s \N{RIGHTWARDS ARROW} {result.ours.wall:.3f} s"
    return [
        text(BARS_LEFT - 8, baseline, result.job.name, "end"),
        f'<rect x="{BARS_LEFT}" y="{top}" width="{length:.1f}" height="{BAR_HEIGHT}" fill="{BAR}"/>',
        text(BARS_LEFT + length + 6, baseline, f"{result.times_faster:.1f}"),
        text(WIDTH - MARGIN, baseline, seconds, "end", FAINT_INK, size=12),
    ]


def draw(method: str, results: list[Result]) -> str:
    last_tick = math.ceil(max(result.times_faster for result in results) / TICK_STEP) * TICK_STEP
    scale = BARS_WIDTH / last_tick
    bottom = BARS_TOP + len(results) * ROW_HEIGHT
    height = bottom + 32
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
        ' role="img" font-family="Helvetica, Arial, sans-serif">',
        f"<title>{TITLE}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="8" fill="{PAPER}"/>',
        text(MARGIN, 30, TITLE, size=17),
        text(MARGIN, 50, method, colour=FAINT_INK, size=12),
    ]
    for times in range(0, last_tick + 1, TICK_STEP):
        shapes += tick(times, scale, bottom)
    for index, result in enumerate(results):
        shapes += bar(result, scale, BARS_TOP + index * ROW_HEIGHT)
    return "\n".join([*shapes, "</svg>\n"])
