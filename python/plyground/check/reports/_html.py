"""A report as a notebook or a feedback page shows it, with each board as a picture."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from plyground._user_text import printable
from plyground.check.engine import Fault, Report
from plyground.check.reports import _text

if TYPE_CHECKING:
    from jinja2 import Template

# Styles are inline, to suit any notebook. Colours are translucent or mixed with the text's own, so
# they are dark on a light page and light on a dark one.
GOOD = "color-mix(in srgb,#00a040 60%,currentColor)"
BAD = "color-mix(in srgb,#ff2020 60%,currentColor)"
_CODE = (
    "margin:0;padding:.6em .8em;border-radius:6px;background:#8882;color:inherit;"
    "font-size:.9em;overflow-x:auto;white-space:pre"
)
_FAULTS = """\
{% for fault in report.faults %}
<div style="margin-top:1em;padding-left:1em;border-left:4px solid {{ bad }}">
<div><b>{{ fault.rule }}</b>: {{ printable(fault.did) or fault.description }}</div>
{% if fault.did %}<div style="opacity:.8">The rule: {{ fault.description }}</div>{% endif %}
<div style="display:flex;flex-wrap:wrap;gap:1em;margin-top:.5em;align-items:flex-start">
{% set picture = draw(fault) %}
{% if picture %}
<div style="flex:0 1 20em;min-width:0">{{ picture }}
<div style="opacity:.8;font-size:.85em">{{ text.BOARD }}</div></div>
{% endif %}
<div style="flex:1 1 24em;min-width:0;display:grid;gap:.5em">
<pre style="{{ code }};white-space:pre-wrap">call      {{ fault.calls[-1] }}
expected  <b style="color:{{ good }}">{{ fault.expected }}</b>
got       <b style="color:{{ bad }}">{{ printable(fault.got) }}</b>
{%- if fault.file %}
at        {{ text.location(fault) }}{% endif %}</pre>
{% if text.has_test(fault) %}<pre style="{{ code }}">{{ fault.test }}</pre>{% endif %}
</div></div></div>
{% endfor %}"""
_REPORT = (
    """\
<div style="max-width:62em;line-height:1.45">
<div style="font-size:1.15em"><b style="color:{{ good if report.passed else bad }}">
{{- "✓" if report.passed else "✗" }} {{ report.submission }}:</b> {{ text.headline(report) }}</div>
{% for reason in report.review %}<div><b>{{ text.REVIEW }}:</b> {{ reason }}</div>{% endfor %}
{% for note in report.notes %}<div style="opacity:.8">{{ note }}</div>{% endfor %}
"""
    + _FAULTS
    + """
{% if text.unchecked(report) %}
<div style="margin-top:1em">{{ text.UNCHECKED }}: {{ text.unchecked(report)|join(", ") }}.</div>
{% endif %}
</div>"""
)


def report_html(report: Report) -> str:
    return _render(_REPORT, report, _picture_or_text)


def faults_html(report: Report) -> str:
    """Only the faults, for a page of one's own."""
    return _render(_FAULTS, report, lambda fault: Markup(_svg(fault)) or _as_text(fault)).strip()


def _render(source: str, report: Report, draw: Callable[[Fault], Markup]) -> str:
    styles = {"code": _CODE, "good": GOOD, "bad": BAD}
    return _template(source).render(
        styles, report=report, text=_text, printable=printable, draw=draw
    )


@cache
def _template(source: str) -> Template:
    from jinja2 import Environment

    return Environment(autoescape=True).from_string(source)


def _picture_or_text(fault: Fault) -> Markup:
    """An untrusted notebook drops SVG's tags and keeps the text between them.

    So the drawing goes in an attribute, and the only text is the board's, which <desc> hides.
    """
    if not (svg := _svg(fault)):
        return _as_text(fault)
    size = re.search(r'viewBox="\S+ \S+ ([\d.]+) ([\d.]+)"', svg)
    width, height = size.groups() if size else (300, 300)
    return Markup(
        '<svg width="{0}" viewBox="0 0 {0} {1}" role="img" aria-label="{2}" style="max-width:100%">'
        '<image width="{0}" height="{1}" href="data:image/svg+xml;base64,{3}"></image>'
        "<desc>{4}</desc></svg>"
    ).format(width, height, _text.BOARD, base64.b64encode(svg.encode()).decode(), _as_text(fault))


def _svg(fault: Fault) -> str:
    draw = getattr(fault._game, "_repr_svg_", None)
    return (draw() if draw else None) or ""


def _as_text(fault: Fault) -> Markup:
    return (
        Markup('<pre style="{}">{}</pre>').format(_CODE, fault.board) if fault.board else Markup()
    )
