"""Imports point one way, and the base install holds what the source imports and no more."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "samesay"

# A part may import only from the lines below its own.
LAYERS = [
    "__init__ __main__",
    "cli",
    "server distributed integrations",
    "tasks training",
    "evaluation",
    "models",
    "architectures",
    "torch_threads",
    "meaning structure blend",
    "encoders",
    "measure",
    "explanation",
    "language drawing",
    "spans files storage prepared",
    "text parallel atomic tabular",
    "characters compiled errors __version__",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}

# Where an extra may be imported, and what it brings besides the packages that it lists.
EXTRAS = {
    "langchain": ("integrations/langchain.py", {"pydantic"}),
    "llamaindex": ("integrations/llamaindex.py", {"pydantic"}),
    "sklearn": ("integrations/sklearn.py", set()),
    "plot": ("evaluation/plot.py", set()),
    "ray": ("distributed/", {"pyarrow"}),
    "serve": ("server/", {"pydantic", "starlette", "typing-extensions"}),
    "train": (("training/", "architectures/", "torch_threads.py"), set()),
}


def imports():
    """Each file, and a dotted name that it imports."""
    for path in SOURCE.rglob("*.py"):
        module, file = ast.parse(path.read_bytes()), path.relative_to(SOURCE).as_posix()
        for node in ast.walk(module):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{file} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    yield file, prefix + alias.name


def test_imports_point_one_way():
    for file, name in imports():
        if name.startswith("samesay."):
            ours, theirs = re.split(r"[/.]", file)[0], name.split(".")[1]
            assert ours == theirs or DEPTH[ours] < DEPTH[theirs], f"{file} imports {name}"


def names_of(requirements):
    return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in requirements}


def test_dependencies_are_what_the_source_imports():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    base = names_of(project["dependencies"])
    providers, used = packages_distributions(), set()
    for file, name in imports():
        if (package := name.split(".")[0]) not in {"samesay", *sys.stdlib_module_names}:
            allowed = set(base)
            for extra, (home, brought) in EXTRAS.items():
                if file.startswith(home):
                    allowed |= names_of(project["optional-dependencies"][extra]) | brought
            found = names_of(providers.get(package, [package]))
            assert found & allowed, f"{file} imports {package}, which its users may not have"
            used |= found
    assert base - used == set()
