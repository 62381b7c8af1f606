"""What every public function shares: its context, its documented keywords, and questions shown as keywords."""

import os
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from inspect import Parameter, cleandoc, signature
from typing import Any, TypeVar, get_args

from tacostat.errors import InputError
from tacostat.service.context import Context
from tacostat.settings import Settings

Function = TypeVar("Function", bound=Callable[..., Any])

_VARIABLES = [f"TACOSTAT_{name.upper()}" for name in Settings.model_fields]


def current_context() -> Context:
    """Keep one context, and so one connection to the database, for each process and its settings."""
    return _context(os.getpid(), tuple(map(os.environ.get, _VARIABLES)))


@lru_cache(maxsize=1)
def _context(_process: int, _settings: tuple[str | None, ...]) -> Context:
    return Context()


@contextmanager
def answers_as_keywords() -> Iterator[None]:
    """Show under an error's message the keywords that answer each of its questions."""
    try:
        yield
    except InputError as error:
        for question in error.questions:
            lines = [question.text]
            for choice in question.choices:
                keywords = ", ".join(f"{name}={_shortest(value)!r}" for name, value in choice.options.items())
                lines += [f"  {keywords}", f"      {choice.label}"]
            error.add_note("\n".join(lines))
        raise


def _shortest(value: str | list[str]) -> str | list[str]:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def with_keywords(keywords: type) -> Callable[[Function], Function]:
    """Spell out a function's `**options` in its signature and docstring, for `help()` and a notebook's completion."""

    def document(function: Function) -> Function:
        own = signature(function)
        *named, rest = own.parameters.values()
        lines = [cleandoc(function.__doc__ or ""), "", "Other Parameters", "----------------"]
        for name, annotated in keywords.__annotations__.items():
            kind, description = get_args(annotated)
            named.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None))
            shown = kind.__name__ if isinstance(kind, type) else str(kind)
            lines.append(f"{name} : {shown.replace('typing.', '').replace('collections.abc.', '')}")
            lines += textwrap.wrap(description, 100, initial_indent="    ", subsequent_indent="    ")
        function.__doc__ = "\n".join(lines)
        vars(function)["__signature__"] = own.replace(parameters=[*named, rest.replace(annotation=Parameter.empty)])
        return function

    return document
