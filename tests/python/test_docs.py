"""Runs each page's blocks of Python in turn. Blocks marked py, not python, are other programs'."""

import re
from pathlib import Path

import pytest
import trimesh

from samples import write_textured_obj

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "docs/python.md", "docs/clusters.md", "docs/migrating.md"]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page):
    trimesh.load(write_textured_obj("models")).export("chair.glb")
    text, names = (ROOT / page).read_text(), {"__name__": "__main__"}
    blocks = list(re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert blocks
    for block in blocks:
        lines_before = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(lines_before + block[1], ROOT / page, "exec"), names)  # noqa: S102
