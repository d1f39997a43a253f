"""The table of commands. A new one is a function in a module of this package and an entry here."""

import ast
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

import pgmstudio as pgm
from pgmstudio.errors import StudioError, suggest

#: Each as `module:function`, so that a command does not wait for the others' imports.
COMMANDS = {
    "query": "query:query",
    "diagnose": "diagnosis:diagnose",
    "check": "checks:check",
    "sensitivity": "sensitivity:sensitivity",
    "cliques": "cliques:cliques",
    "sequence": "sequences:sequence",
    "sample": "sampling:sample",
    "fit": "fitting:fit",
    "review": "review:review",
    "learn": "learning:learn",
    "predict": "validation:predict",
    "validate": "validation:validate",
    "diff": "versions:diff",
    "lattice": "lattice:lattice",
    "convert": "files:convert",
    "render": "files:render",
    "report": "report:report",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pgmstudio {version('pgmstudio')}")
        raise typer.Exit


def _studio(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A studio for Bayesian networks. Without a command it opens the window, on MODEL if one is given."""


def _summary(name: str) -> str:
    """The first line of a command's docstring, without importing it and most of the library too."""
    module, function = COMMANDS[name].split(":")
    source = ast.parse(Path(__file__).with_name(f"{module}.py").read_bytes())
    found = next(each for each in source.body if isinstance(each, ast.FunctionDef) and each.name == function)
    return (ast.get_docstring(found) or "").partition("\n")[0]


def _app(arguments: list[str]) -> typer.Typer:
    # Plain help and errors, because rich would read square brackets in them as markup.
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        subcommand_metavar="[MODEL | COMMAND ...]",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_studio)
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        # One that is not named is only listed. Given outright, its summary is wrapped and not cut short.
        command = resolve_name(f"pgmstudio.cli.{COMMANDS[name]}") if name in arguments else lambda: None
        app.command(name, short_help=_summary(name))(command)
    return app


def run(arguments: list[str]) -> int:
    if not arguments[0].startswith("-") and arguments[0] not in COMMANDS:
        _refuse(*arguments)
    app = _app(arguments)
    try:
        typer.main.get_command(app).main(arguments, "pgmstudio")
    except SystemExit as end:
        # typer and rich both turn a closed pipe into status 1, which is for a failed check.
        if isinstance(end.__context__, BrokenPipeError):
            raise end.__context__ from None
        return int(end.code or 0)
    return 0


def _refuse(word: str, *rest: str) -> None:
    """The first word is neither a command nor a model on its own. The message is for the likelier intent."""
    hint = suggest(word, COMMANDS) if Path(word).stem == word else ""
    if not hint and not rest:
        pgm.load(word)
    hint = hint or f" The commands are {', '.join(COMMANDS)}."
    raise StudioError(f"There is no command “{word}”.{hint}")
