"""A MkDocs hook that fills each API page with the exports listed in its package's stub."""

import re
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src"


def on_page_markdown(markdown, page, **_):
    if not page.file.src_uri.startswith("api/"):
        return markdown
    package = markdown.splitlines()[0].removeprefix("# ")
    stub = (SOURCE / package.replace(".", "/") / "__init__.pyi").read_text()
    exports = re.findall(r"^from (\.[\w.]+) import (\w+)", stub, re.MULTILINE)
    exports = [export for export in exports if export[0] != ".growth"]  # it has its own page
    exports.sort(key=lambda export: (export[1][0].isupper(), export[1]))
    return markdown + "".join(f"\n::: {package}{module}.{name}\n" for module, name in exports)
