"""Every example in the manual runs.

A page's `python` blocks share one namespace, and the `netwright` lines of its `sh` blocks run in
between, all in a scratch folder that holds links to the real data.
"""

import re
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
    if re.search(r"^(```python|netwright \w)", page.read_text(), re.MULTILINE)
]
NEEDS_DATA = "<!-- needs real data -->"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run(page, cli, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    text = page.read_text()
    if NEEDS_DATA in text:
        for file in request.getfixturevalue("data").glob("*/*"):
            if file.suffix != ".md":
                Path(file.name).symlink_to(file)
    namespace = {"__name__": "example"}
    for language, title, code in BLOCK.findall(text):
        if title:  # a titled block is a file that later examples read
            Path(title).write_text(code)
        elif language == "python" and "--8<--" not in code:
            exec(compile(code, str(page), "exec"), namespace)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("netwright "):
                    done = cli(*shlex.split(line, comments=True)[1:])
                    assert done.status == 0, f"{line}\n{done.err}"
    pyplot.close("all")
