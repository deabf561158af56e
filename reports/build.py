"""Rebuild the studies: ``python -m reports.build [NAME...]``.

A study is a folder with a ``study.py`` whose ``document()`` computes all that it says. This writes
the folder's README.md and its charts, and lists the studies in the README.md beside this file.
"""

import runpy
import sys
from pathlib import Path

from mulliganaudit._errors import unknown
from mulliganaudit._report.charts import to_png
from mulliganaudit._report.document import Chart, Document
from mulliganaudit._report.markdown import to_markdown

_INDEX = """# Studies

Each page is computed by the `study.py` beside it, from the package and the data that it ships.
`make reports` rebuilds them all, and `python -m reports.build NAME` one.

"""


def build(study: Path) -> None:
    document: Document = runpy.run_path(str(study / "study.py"))["document"]()
    pictures: dict[str, bytes] = {}

    def image(chart: Chart) -> str:
        name = f"chart-{len(pictures) + 1}.png"
        pictures[name] = to_png(chart)
        return name

    page = to_markdown(document, image)
    page += f"\nRebuilt from [study.py](study.py) by `python -m reports.build {study.name}`.\n"
    for stale in study.glob("chart-*.png"):
        stale.unlink()
    for name, picture in pictures.items():
        (study / name).write_bytes(picture)
    (study / "README.md").write_text(page, encoding="utf-8")


def write_index(folder: Path) -> None:
    lines = []
    for page in sorted(folder.glob("*/README.md")):
        title = page.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
        lines.append(f"- [{title}]({page.parent.name}/README.md)\n")
    (folder / "README.md").write_text(_INDEX + "".join(lines), encoding="utf-8")


def main(names: list[str], folder: Path = Path(__file__).parent) -> None:
    studies = sorted(path.parent.name for path in folder.glob("*/study.py"))
    for name in names or studies:
        if name not in studies:
            sys.exit(str(unknown("study", name, studies)))
        print(f"Building {name}", file=sys.stderr)
        build(folder / name)
    write_index(folder)


if __name__ == "__main__":
    main(sys.argv[1:])
