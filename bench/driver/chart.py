"""An SVG bar chart of Missive's speed over each peer."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from math import log2

from . import BenchError

WIDTH, MARGIN, LABEL_WIDTH, FIGURE_WIDTH, ROW_HEIGHT, BAR_HEIGHT = 780, 16, 240, 56, 20, 14
WIN_COLOUR, LOSS_COLOUR = "#2b7bba", "#d1603d"


@dataclass(frozen=True)
class Headline:
    title: str
    speedups: dict[str, float]  # by the peer's title


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(content)}</text>'


def draw_chart(headlines: Sequence[Headline]) -> str:
    """Bars start at 1 on a logarithmic scale, so that a loss looks as large as the same win."""
    logarithms = [log2(speedup) for headline in headlines for speedup in headline.speedups.values()]
    if not logarithms:
        raise BenchError("nothing to chart: time the programs or applications suite, with missive and a peer")
    low, high = min(0, *logarithms), max(1, *logarithms)
    scale = (WIDTH - 2 * MARGIN - LABEL_WIDTH - FIGURE_WIDTH) / (high - low)
    level = MARGIN + LABEL_WIDTH - low * scale

    y = MARGIN + ROW_HEIGHT
    parts = [text(MARGIN, y, "Missive's speed over each peer (geometric mean, log scale)", 'font-size="16"')]
    for headline in headlines:
        y += 2 * ROW_HEIGHT
        parts.append(text(MARGIN, y, headline.title, 'font-weight="bold"'))
        for peer, speedup in sorted(headline.speedups.items(), key=lambda item: -item[1]):
            y += ROW_HEIGHT
            left, right = sorted((level, level + log2(speedup) * scale))
            colour = WIN_COLOUR if speedup >= 1 else LOSS_COLOUR
            top = y - BAR_HEIGHT + 2
            parts += [
                text(MARGIN, y, peer),
                f'<rect x="{left:.1f}" y="{top}" width="{right - left:.1f}" height="{BAR_HEIGHT}" fill="{colour}"/>',
                f'<path d="M{level:.1f} {top - 3}v{ROW_HEIGHT}" stroke="#444"/>',
                text(right + 6, y, f"{speedup:.2f}×"),
            ]
    size = f'width="{WIDTH}" height="{y + MARGIN}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
