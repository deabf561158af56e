"""Rebuild the studies: ``python -m reports.build [NAME...]``.

A study is a folder with a ``study.py`` whose ``document()`` computes all that it says, and yields
it as Markdown and matplotlib figures. This writes the folder's README.md and its charts, and lists
the studies in the README.md beside this file.
"""

import runpy
import sys
from pathlib import Path

from matplotlib.figure import Figure

_INDEX = """# Studies

Each page is computed by the `study.py` beside it, from the package's public names and the data that
it ships. `make reports` rebuilds them all, and `python -m reports.build NAME` one.

"""


def build(study: Path) -> None:
    blocks, pictures = [], {}
    for block in runpy.run_path(str(study / "study.py"))["document"]():
        if isinstance(block, Figure):
            name = f"chart-{len(pictures) + 1}.png"
            pictures[name] = block
            block = f"![{block.get_suptitle()}]({name})"
        blocks.append(block)
    blocks.append(f"Rebuilt from [study.py](study.py) by `python -m reports.build {study.name}`.")

    for stale in study.glob("chart-*.png"):
        stale.unlink()
    for name, figure in pictures.items():
        figure.savefig(study / name, metadata={"Software": None})
    (study / "README.md").write_text("\n\n".join(blocks) + "\n", encoding="utf-8")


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
            sys.exit(f"There is no study named {name!r}. Choose from: {', '.join(studies)}.")
        print(f"Building {name}", file=sys.stderr)
        build(folder / name)
    write_index(folder)


if __name__ == "__main__":
    main(sys.argv[1:])
