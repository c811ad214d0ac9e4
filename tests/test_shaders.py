"""What GLSL leaves undefined, and so may work on one driver alone."""
import re

from harness import ROOT

NUMBER = r"\s*(-?[\d.]+(?:e-?\d+)?)\s*"


def test_the_edges_of_every_smoothstep_rise():
    calls = [(f"{path.relative_to(ROOT)}: {call[0]}", float(call[1]), float(call[2]))
             for folder in ("assets", "demos", "docs", "shaders")
             for path in (ROOT / folder).rglob("*")
             if path.suffix in (".glsl", ".vert", ".frag", ".md")
             for call in re.finditer(rf"smoothstep\({NUMBER},{NUMBER},", path.read_text())]
    assert calls
    assert [place for place, low, high in calls if low >= high] == []
