"""The manual's examples run and give what they show, and all that it names exists.

A page's `python` and `sh` blocks run in order, in a folder that holds only `examples/`. A comment that is
just a value, as in `samesay.score(a, b)  # 0.87`, is that line's result.
"""

import ast
import io
import re
import shlex
import shutil
import tomllib
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest

import samesay
from samesay import models
from samesay.cli import main
from samesay.cli.app import build_app

ROOT = Path(__file__).parents[1]
PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for pattern in ("*.md", "docs/**/*.md", "examples/*.md")
    for page in sorted(ROOT.glob(pattern))
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
TOLERANCE = 0.03

# These need a server, a cluster, a GPU or a new environment. tests/server, tests/distributed and .ci/install
# have those, so here their examples are only parsed.
PARSED_PAGES = {"docs/server.md", "docs/ray.md", "docs/gpu.md", "docs/install.md"}
# So is a command that needs one of them, the public data sets or a large download.
PARSED_COMMANDS = re.compile(r"^serve\b|--ray\b|\bcuda\b|\.\./shared/data|\bcross-encoder\b")
OTHER_PROGRAMS = {"bash", "pip", "pytest", "python"}


@cache
def source_of(*folders):
    return "".join(
        path.read_text(encoding="utf-8") for name in folders for path in ROOT.glob(f"{name}/**/*.py")
    )


def commands_in(script):
    """The words of each command, the file that `cat` pipes into it, and the comment at its end."""
    for line in script.replace("\\\n", " ").splitlines():
        code, _, comment = line.partition(" # ")
        piped = None
        for joins, run in groupby(shlex.split(code, comments=True), key=lambda word: word in ("&&", "|")):
            words = list(run)
            if words[0] == "cat":
                piped = Path(words[1])
            elif not joins:
                yield words, piped, comment


def assert_shown(comment, result):
    try:
        shown = ast.literal_eval(comment.strip())
    except (SyntaxError, ValueError):
        return  # Prose.
    assert result() == pytest.approx(shown, abs=TOLERANCE)


def run_python(code, names):
    lines = code.splitlines()
    for statement in ast.parse(code).body:
        if isinstance(statement, ast.Expr):
            value = eval(ast.unparse(statement), names)
            assert_shown(lines[statement.end_lineno - 1].partition("  # ")[2], lambda value=value: value)
        else:
            exec(ast.unparse(statement), names)


def run_shell(script, monkeypatch, capsys):
    for (program, *arguments), piped, comment in commands_in(script):
        if program != "samesay":
            assert program in OTHER_PROGRAMS
        elif not PARSED_COMMANDS.search(shlex.join(arguments)):
            monkeypatch.setattr(
                "sys.stdin", io.TextIOWrapper(io.BytesIO(piped.read_bytes() if piped else b""))
            )
            capsys.readouterr()
            status = main(arguments)
            out, err = capsys.readouterr()
            assert status == 0, f"samesay {shlex.join(arguments)}\n{err}"
            written = [arguments[place + 1] for place, word in enumerate(arguments) if word == "--out"]
            assert all(Path(name).exists() for name in written) if written else out
            assert_shown(comment, lambda out=out: ast.literal_eval(out))


@pytest.fixture(scope="module")
def _models_load_once():
    load, loaded = models.load, {}

    def load_once(model=models.DEFAULT_MODEL, **options):
        if model not in models.NAMES:
            return load(model, **options)
        key = (model, *sorted((load.__kwdefaults__ | options).items()))
        if key not in loaded:
            loaded[key] = load(model, **options)
        return loaded[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(samesay, "load", load_once)
        patch.setattr(models, "load", load_once)
        yield


@pytest.mark.usefixtures("_models_load_once")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in PARSED_PAGES and "```" in PAGES[page]]
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in FENCE.findall(PAGES[page]):
        if language == "python":
            run_python(code, names)
        elif language == "sh":
            run_shell(code, monkeypatch, capsys)
        else:
            assert not code.startswith(("samesay ", "import ")), "An example needs its language, to be run."


def test_a_wrong_result_is_noticed():
    run_python("0.5  # 0.52\n0.5  # 0 to 1", {})
    with pytest.raises(AssertionError):
        run_python("0.5  # 0.54", {})


def parse(command, arguments):
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    assert not hasattr(command, "commands"), f"No such command: {arguments}"
    command.make_context("samesay", arguments)


@pytest.mark.parametrize("page", PAGES)
def test_examples_are_well_formed(page):
    app = build_app([])
    for language, code in FENCE.findall(PAGES[page]):
        if language == "python":
            ast.parse(code)
        elif language == "sh":
            for words, _, _ in commands_in(code):
                if words[0] == "samesay" and "--help" not in words:
                    parse(app, words[1:])


def options_of(command):
    own = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
    return own.union(["--help"], *map(options_of, getattr(command, "commands", {}).values()))


@pytest.mark.parametrize("page", PAGES)
def test_what_is_named_exists(page):
    text = PAGES[page]
    # In prose, a span that starts with an option or with our command. Benchmarks have options of their own.
    spans = re.findall(r"`((?:--[a-z]|samesay )[^`]*)`", FENCE.sub("", text))
    named = {name for span in spans for name in re.findall(r"--[a-z][\w-]*", span.partition(" -- ")[0])}
    scripts = source_of("benchmarks", "recipes") if page.startswith("docs/benchmarks/") else ""
    assert {name for name in named - options_of(build_app([])) if f'"{name}"' not in scripts} == set()

    assert {name for name in re.findall(r"\bSAMESAY_\w+", text) if name not in source_of("src")} == set()
    assert set(re.findall(r"(?<![\w/])samesay\.([A-Z]\w+|\w+(?=\())", text)) <= set(samesay.__all__)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = {name for names in re.findall(r"\"\.\[([\w,]+)\]\"", text) for name in names.split(",")}
    assert extras <= project["optional-dependencies"].keys()

    paths = re.findall(r"(?<![\w/.])(\w[\w/]*/\w+\.py|examples/[\w.-]*\w)", text)
    assert [
        path for path in paths if not any((top / path).exists() for top in (ROOT, ROOT / "src/samesay"))
    ] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", FENCE.sub("", PAGES[page])):
        yield ((ROOT / page).parent / target if target else ROOT / page).resolve(), anchor


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{target.name} has no heading #{anchor}"


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links_of("README.md")}
    assert [page.name for page in ROOT.glob("docs/*.md") if page.resolve() not in listed] == []
