"""The browser's modules import downwards only, as import-linter has the Python do."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

from tirada.server import page

SCRIPTS = Path(page.__file__).with_name("scripts").resolve()
LAYERS = [SCRIPTS / name for name in ("common", "shell", "commands", "log", "composer", "")]


def imported_by(module):
    """For their code or for their types."""
    names = re.findall(r'(?:from |import |import\()"([^"]+)"', module.read_text("utf-8"))
    return {(module.parent / name).resolve(strict=True) for name in names}


def test_no_module_imports_from_a_higher_folder_or_in_a_circle():
    imports = {module: imported_by(module) for module in SCRIPTS.rglob("*.js")}
    upwards = [
        (module.name, other.name)
        for module, others in imports.items()
        for other in others
        if LAYERS.index(other.parent) > LAYERS.index(module.parent)
    ]

    assert imports[SCRIPTS / "table.js"]
    assert upwards == []
    TopologicalSorter(imports).prepare()  # raises if there is a circle
