"""The errors that users are meant to see. Only the interfaces translate them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

_NAMES_LISTED = 20


@dataclass(frozen=True)
class Choice:
    """One answer to a question."""

    label: str
    options: Mapping[str, str | list[str]]
    """Sent with the request again: a list adds to that option's values, and a text replaces them."""

    def applied_to(self, fields: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        """Give a request's fields with this answer added."""
        answered = {name: list(values) for name, values in fields.items()}
        for name, value in self.options.items():
            answered[name] = [value] if isinstance(value, str) else list(dict.fromkeys([*fields.get(name, ()), *value]))
        return answered


@dataclass(frozen=True)
class Question:
    """What must be known before a request can be answered without a guess. The likeliest choice is first."""

    text: str
    choices: Sequence[Choice]


class InputError(ValueError):
    """Bad input. The message says where it is and what to do; `questions` offer the ways to go on."""

    def __init__(self, message: str, questions: Sequence[Question] = (), *, field: str | None = None) -> None:
        super().__init__(message)
        self.questions = list(questions)
        self.field = field
        """The request's field that is at fault, if one is, so that a form can show the message beside it."""


class TooLargeError(InputError):
    """Input past a stated size limit."""


class NotFoundError(InputError):
    """A report, test, benchmark or saved result that does not exist, or is someone else's."""


class UnavailableError(Exception):
    """The request is fine, but the server is busy or its database is away."""

    def __init__(self, message: str, retry_after: int = 5) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not among `known`, with the nearest one if it looks like a slip."""
    names = list(known)
    message = f'There is no {kind} "{name[:100]}".'
    if not names:
        return message
    by_folded = {candidate.casefold(): candidate for candidate in names}
    if close := get_close_matches(name[:100].casefold(), by_folded, n=1, cutoff=0.75):
        message += f' Did you mean "{by_folded[close[0]]}"?'
    elif longer := [f'"{full}"' for folded, full in by_folded.items() if folded.startswith(f"{name.casefold()}-")]:
        message += f" Did you mean {' or '.join(longer[:3])}?"
    more = f" and {len(names) - _NAMES_LISTED} more" if len(names) > _NAMES_LISTED else ""
    return f"{message} Choose from: {', '.join(names[:_NAMES_LISTED])}{more}."
