"""Errors whose message is written for the user. Commands print them without a traceback."""

from importlib.util import find_spec


class SamesayError(Exception):
    """Base of every error that samesay raises on purpose."""


class InputError(SamesayError, ValueError):
    """A text, file or option cannot be used."""


class ModelError(SamesayError):
    """A model or saved folder cannot be found, read or run."""


def require_extra(extra: str, *modules: str) -> None:
    """Name the extra to install when one of its modules is missing."""
    for module in modules:
        if find_spec(module) is None:
            raise SamesayError(
                f"This needs {module}, from the '{extra}' extra. "
                f'In a checkout of samesay, run: pip install ".[{extra}]"'
            )
