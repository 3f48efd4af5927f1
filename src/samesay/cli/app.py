"""Assembling the commands. `samesay.cli.commands` says how to write one."""

import dataclasses
import inspect
import pkgutil
import re
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from samesay import __version__
from samesay.cli import commands
from samesay.cli.distributing import attach_address

_GROUPS = {"train": "Fit a model to your own texts."}
_LONG_OPTION = re.compile(r"(--[a-z][a-z0-9-]*)(=.*)?", re.DOTALL)


def build_app(arguments: Sequence[str]) -> Any:
    """The command that `arguments` name, or every command when they name none, as `--help` does."""
    modules = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    modules = [name for name in modules if [name.partition("_")[0]] == list(arguments[:1])] or modules
    settings: dict[str, Any] = {"no_args_is_help": True, "add_completion": False, "rich_markup_mode": None}
    app = typer.Typer(callback=_samesay, **settings)
    groups: dict[str, typer.Typer] = {"": app}
    for module in modules:
        group, _, name = module.rpartition("_")
        if group not in groups:
            groups[group] = typer.Typer(help=_GROUPS[group], **settings)
            app.add_typer(groups[group], name=group)
        function = import_module(f"{commands.__name__}.{module}").command
        groups[group].command(name, cls=_Command)(_spread_option_sets(function))
    return typer.main.get_command(app)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"samesay {__version__}")
        raise typer.Exit


def _samesay(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """How alike two sentences are, and why: meaning and structure, in Korean and English."""


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Take "-5 degrees" as a text, but still refuse a mistyped option such as "--jsno"."""
        known = {name for option in self.get_params(ctx) for name in (*option.opts, *option.secondary_opts)}
        if "--ray" in known:
            args = attach_address(args)
        options = map(_LONG_OPTION.fullmatch, args[: args.index("--")] if "--" in args else args)
        given = [option[1] for option in options if option]
        ctx.ignore_unknown_options = known.issuperset(given)
        for option in self.get_params(ctx):
            # The parser would take the last, and the user would believe that both columns count.
            if option.metavar == "COLUMN" and not option.multiple and given.count(flag := option.opts[0]) > 1:
                hint = " For a FAQ's answers, use --answer COLUMN." if "--answer" in known else ""
                raise typer.BadParameter(f"{flag} takes one column, and is given more than once.{hint}")
        return super().parse_args(ctx, args)


def _spread_option_sets(function: Callable[..., None]) -> Callable[..., None]:
    """Show typer each field of a dataclass parameter as an option, and gather them again for the call."""
    parameters, sets = [], {}
    for parameter in inspect.signature(function, eval_str=True).parameters.values():
        if isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation):
            sets[parameter.name] = parameter.annotation
        else:
            parameters.append(parameter)
    for options in sets.values():
        parameters += inspect.signature(options).parameters.values()

    def call(**values: Any) -> None:
        gathered = {
            name: options(**{field.name: values.pop(field.name) for field in dataclasses.fields(options)})
            for name, options in sets.items()
        }
        function(**values, **gathered)

    call.__doc__ = function.__doc__
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    call.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    )
    return call
