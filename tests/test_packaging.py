"""An editable install forgives what a wheel does not, so these hold pyproject.toml against the tree."""

import ast
import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
CONFIG = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
SETUP = CONFIG["tool"]["setuptools"]


def shipped_files():
    """Each file with the package that it belongs to."""
    for package, folder in SETUP["package-dir"].items():
        for path in (ROOT / folder).rglob("[!.]*"):
            if path.is_file() and "__pycache__" not in path.parts:
                yield ".".join((package, *path.parent.relative_to(ROOT / folder).parts)), path


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_package_is_listed():
    assert {package for package, _ in shipped_files()} == set(SETUP["packages"])


def test_every_data_file_is_shipped():
    data = SETUP["package-data"]
    for package, path in shipped_files():
        assert any(map(path.match, ["*.py", *data["*"], *data.get(package, [])])), path


def test_every_requirement_is_pinned():
    def name(requirement):
        return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")

    pinned = {name(line) for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line}
    groups = [CONFIG["project"]["dependencies"], *CONFIG["project"]["optional-dependencies"].values()]
    assert {name(requirement) for group in groups for requirement in group} <= pinned


def test_only_the_command_line_imports_the_window_by_name():
    """The rule that import-linter cannot see. ui/ imports itself relatively, or mypy would skip it."""
    importers = {
        package
        for package, path in shipped_files()
        if path.suffix == ".py"
        and path != ROOT / "docs/screenshots.py"
        and any(f"{name}.".startswith("pgmstudio.ui.") for name in imported_names(path))
    }
    assert importers == {"pgmstudio.cli"}
