"""What messages and notes about files share."""

from collections.abc import Iterable

from tacostat.errors import InputError
from tacostat.results.names import list_names

EXPECTED = (
    'A table of results has a header row, then for example a column "alg" and one column per problem, '
    'or the columns "algorithm", "problem" and "value". Help has a template of each layout.'
)
SUMS_UP = "these sum up the other results"


class NoTableError(InputError):
    """A sheet or file that holds no results. Beside others that do, it is skipped with a note."""

    @property
    def reason(self) -> str:
        return str(self).removesuffix(EXPECTED).strip()


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


def some(names: Iterable[str], limit: int = 8) -> str:
    return list_names(names, limit)


def column_letters(index: int) -> str:
    """A spreadsheet's name for the column with this index from 0."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
