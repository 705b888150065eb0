"""Building and rebuilding a course of two tiny lessons, and the limits on a build."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools import lessons, site_cache
from tools.lessons.refresh import KERNEL
from tools.site import limits, vendor

EXPLORER = """import matplotlib.pyplot as plt
from kernellab.course import editable, explore
def sample(data):
    return [0, 1], {{"level": [0, 0], "steep": [0, {top}]}}[data]
def draw(ax, points):
    ax.plot(*points)
fig, ax = plt.subplots(figsize=(2, 2))
ax.set(xlim=(-1, 2), ylim=(-1, 4))
explore(draw, ax, points=editable(sample), data=["level", "steep"])"""
GUIDE = """# Guide

![A dot](dot.svg) ![A badge](https://example.org/badge.svg) [The licence](../LICENSE),
[a lesson](../notebooks/15_b.ipynb) and `[code](kept.md)`.

```mermaid
graph LR
  A[Ridge] --> B[Kernels]
```
"""


def explorer_cell(top):
    metadata = {"kernellab": {"alt": "A line"}, "jupyter": {"source_hidden": True}}
    still = new_output("display_data", {"image/png": ""}, metadata={"image/png": {"width": 200}})
    source = "# Draw a line\n" + EXPLORER.format(top=top)
    return new_code_cell(source, metadata=metadata, outputs=[still])


def write_lesson(path, *tops):
    aside = new_markdown_cell("Only for Jupyter", metadata={"tags": ["notebook-only"]})
    cells = [new_markdown_cell(f"# Lesson {path.stem}"), aside, *map(explorer_cell, tops)]
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)


def test_a_rebuild_bakes_what_changed_and_drops_what_is_gone(tmp_path):
    root, out = tmp_path / "repository", tmp_path / "site"
    heavy = shutil.ignore_patterns(".*", "node_modules", "*.ipynb", "docs", "site", "tests")
    shutil.copytree(lessons.ROOT, root, ignore=heavy)
    vendor.install_modules()
    (root / "tools/website/node_modules").symlink_to(vendor.MODULES)
    (root / "docs").mkdir()
    (root / "docs/guide.md").write_text(GUIDE)
    (root / "docs/installing.md").write_text("# Installing\n")  # the install page links to it
    shutil.copy(vendor.WEBSITE / "_static/favicon.svg", root / "docs/dot.svg")
    (root / "README.md").write_text("# A course\n")
    (root / "tools/website/index.md").write_text("# Contents\n")

    def build():
        call = [sys.executable, root / "tools/build_site.py", out]
        return subprocess.check_output(call, env=os.environ | {"PYTHONPATH": str(root)}, text=True)

    write_lesson(root / "notebooks/00_a.ipynb", 1, 2)
    write_lesson(root / "notebooks/15_b.ipynb", 1)
    assert "00_a: 4 frames drawn" in build()
    assert "Part IV" in (out / "index.html").read_text("utf-8")
    page, guide = ((out / name).read_text("utf-8") for name in ("15_b.html", "docs/guide.html"))
    assert "Only for Jupyter" not in page and "Draw a line</" in page.partition("</summary>")[0]
    assert ">steep</option>" in page and "The points here are prepared" in page
    assert 'href="../15_b.html"' in guide and "[code](kept.md)" in guide
    assert "_images/dot.svg" in guide and "/LICENSE" in guide and "example.org" not in guide
    diagram = next(out.glob("_images/diagram-*.svg")).read_text("utf-8")
    assert "Kernels" in diagram and "@import" not in diagram

    (out / "CNAME").write_text("the publisher's own")
    (root / "notebooks/15_b.ipynb").unlink()
    write_lesson(root / "notebooks/00_a.ipynb", 1, 3)
    assert "00_a: 2 frames drawn" in build()
    assert [*out.rglob("15*")] == [] and (out / "CNAME").exists()
    assert len(list(out.glob("frames/00/*"))) == 3  # both explorers begin with one picture


def test_a_key_follows_the_code_above_the_bake_and_the_package_but_not_prose(tmp_path, monkeypatch):
    def key(prose="Words", above="N = 1", bake=()):
        cell = explorer_cell(1)
        cell.metadata.kernellab.bake = dict(bake)
        return site_cache.keys([new_markdown_cell(prose), new_code_cell(above), cell])[2]

    monkeypatch.setattr(site_cache, "PACKAGE", tmp_path)
    first = key()
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises/lesson01.py").write_text("changed")
    assert key(prose="Other words") == first
    assert first not in (key(above="N = 2"), key(bake={"data": ["level"]}))
    (tmp_path / "plots.py").write_text("changed")
    assert key() != first


@pytest.mark.parametrize(
    "html, size, complaint",
    [
        ("<img src='big.png'>", 1_500_000, "first loads 1.50 MB"),
        ("<a href='big.png'>", 151_000_000, "151 MB, over 150"),
        ("<script src='//example.org/a.js'></script>", 0, "another host"),
    ],
)
def test_a_site_past_a_limit_is_refused(tmp_path, html, size, complaint):
    (tmp_path / "index.html").write_text(html)
    with (tmp_path / "big.png").open("wb") as file:
        file.truncate(size)
    with pytest.raises(SystemExit, match=complaint):
        limits.check(tmp_path)


def test_a_folder_that_is_no_earlier_build_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    call = [sys.executable, lessons.ROOT / "tools/build_site.py", tmp_path]
    assert "not an earlier build" in subprocess.run(call, capture_output=True, text=True).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
