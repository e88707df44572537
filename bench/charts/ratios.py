#!/usr/bin/env python3
"""Draws docs/images/ratios.svg from the tables of docs/performance.md.

A row of the chart is a heading that says "against", or a column that does. Its dots are the
ratios, like 7.5x with a multiplication sign, in the cells below.
"""

import math
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
TIMES = "\N{MULTIPLICATION SIGN}"
RATIO = re.compile(rf"(\d+(?:\.\d+)?){TIMES}(?!\d)")  # and not a picture's size

WIDTH, ROW, TOP, BOTTOM = 780, 34, 34, 30  # pixels
AXIS_START, AXIS_END = 320, 660
TICKS = [1, 2, 5, 10, 20, 50, 100, 200, 500]
INK, DOT = "#7a838d", "#2f81f7"  # these stand out from both white and black


def read_ratios(page: str) -> dict[str, list[float]]:
    rows: dict[str, list[float]] = {}
    heading = ""
    for block in page.split("\n\n"):
        if block.startswith("#"):
            heading = block.strip("# \n")
        if not block.startswith("|"):
            continue
        for head, *cells in zip(*(line.split("|") for line in block.splitlines()), strict=True):
            peer = re.match(r" *Against (.*\S)", head)
            name = f"{heading}, against {peer[1]}" if peer else heading
            ratios = [float(ratio) for ratio in RATIO.findall(" ".join(cells))]
            if ratios and "against" in name:
                rows.setdefault(name, []).extend(ratios)
    return rows


def text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def draw(rows: dict[str, list[float]]) -> str:
    last_tick = min(tick for tick in TICKS if tick >= max(map(max, rows.values())))
    axis_y = TOP + ROW * len(rows)

    def x_of(ratio: float) -> float:
        return AXIS_START + (AXIS_END - AXIS_START) * math.log(ratio, last_tick)

    size = f'width="{WIDTH}" height="{axis_y + BOTTOM}" viewBox="0 0 {WIDTH} {axis_y + BOTTOM}"'
    font = f'font-family="sans-serif" font-size="13" fill="{INK}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>',
        text((AXIS_START + AXIS_END) / 2, 18, "middle", "Times as fast as the peer, for each case"),
    ]
    for tick in TICKS[: TICKS.index(last_tick) + 1]:
        line = f'd="M{x_of(tick):.0f} {TOP}V{axis_y}" opacity="{1 if tick == 1 else 0.25}"'
        parts.append(f'<path {line} stroke="{INK}"/>')
        parts.append(text(x_of(tick), axis_y + 18, "middle", f"{tick}{TIMES}"))
    for index, (name, ratios) in enumerate(rows.items()):
        y = TOP + ROW * (index + 0.5)
        span = " to ".join(f"{ratio:g}" for ratio in sorted({min(ratios), max(ratios)}))
        parts.append(text(AXIS_START - 12, y + 4, "end", name))
        parts.append(text(AXIS_END + 12, y + 4, "start", span + TIMES))
        dot = f'cy="{y:.0f}" r="6" fill="{DOT}" opacity="0.6"'
        parts += [f'<circle cx="{x_of(ratio):.0f}" {dot}/>' for ratio in ratios]
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    chart = draw(read_ratios((DOCS / "performance.md").read_text(encoding="utf-8")))
    (DOCS / "images" / "ratios.svg").write_text(chart, encoding="utf-8")
