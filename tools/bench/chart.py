"""The README's bar chart, as an SVG that reads on light and dark pages."""

from collections.abc import Mapping, Sequence
from html import escape

from jobs import Job, Sample
from report import duration

COLUMNS = 2
PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH = 420, 140, 160
MARGIN, LINE = 16, 20
STYLE = """
text { font: 12px sans-serif; fill: #1f2328 }
.title { font-weight: bold }
.page { fill: #ffffff } .peer { fill: #afb8c1 } .ours { fill: #0969da }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .page { fill: #0d1117 } .peer { fill: #57606a } .ours { fill: #4493f8 }
}
"""


def panel(title: str, jobs: Sequence[Job], samples: Mapping[Job, Sample]) -> list[str]:
    speeds = [samples[jobs[0]].seconds / samples[job].seconds for job in jobs]
    shapes = [f'<text class="title" y="12">{escape(title)}</text>']
    for line, (job, speed) in enumerate(zip(jobs, speeds, strict=True), start=1):
        top, width = line * LINE, BAR_WIDTH * speed / max(speeds)
        kind = "ours" if job.who.startswith("onnxio") else "peer"
        figures = f"{speed:.1f}× ({duration(samples[job].seconds)})"
        shapes += [
            f'<text y="{top + 12}">{escape(job.who)}</text>',
            f'<rect class="{kind}" x="{LABEL_WIDTH}" y="{top}" width="{width:.1f}" height="15" rx="2"/>',
            f'<text x="{LABEL_WIDTH + width + 6:.1f}" y="{top + 12}">{figures}</text>',
        ]
    return shapes


def draw(groups: Mapping[str, Sequence[Job]], samples: Mapping[Job, Sample]) -> str:
    panel_height = LINE * (max(map(len, groups.values())) + 2)
    width = MARGIN + COLUMNS * PANEL_WIDTH
    height = 2 * MARGIN + -(-len(groups) // COLUMNS) * panel_height
    caption = "Speed as a multiple of each panel's first bar. Longer is faster."
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img">',
        f"<title>{caption}</title>",
        f"<style>{STYLE}</style>",
        f'<rect class="page" width="{width}" height="{height}"/>',
    ]
    for index, (title, jobs) in enumerate(groups.items()):
        row, column = divmod(index, COLUMNS)
        place = f"translate({MARGIN + column * PANEL_WIDTH} {MARGIN + row * panel_height})"
        lines += [f'<g transform="{place}">', *panel(title, jobs, samples), "</g>"]
    lines += [f'<text x="{MARGIN}" y="{height - MARGIN}">{caption}</text>', "</svg>", ""]
    return "\n".join(lines)
