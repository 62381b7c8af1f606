"""References as a BibTeX database."""

from collections.abc import Iterable

from tacostat import __version__
from tacostat.document import Reference
from tacostat.render.latex.escaping import escape

_VENUE_FIELDS = {
    "article": "journal",
    "inproceedings": "booktitle",
    "book": "publisher",
    "techreport": "institution",
    "misc": "howpublished",
}
_SOFTWARE = f"""@misc{{tacostat,
  author = {{{{The Tacostat authors}}}},
  year = {{2027}},
  title = {{{{Tacostat}}: statistically sound comparisons of algorithms}},
  howpublished = {{Software, version {__version__}}},
}}
"""


def database(references: Iterable[Reference]) -> str:
    """Write the .bib file. It has an entry for the software, so BibTeX has one even if nothing else is cited."""
    return "\n".join([*map(_entry, references), _SOFTWARE])


def _entry(reference: Reference) -> str:
    fields = {
        "author": " and ".join(map(escape, reference.authors)),
        # Styles sort an entry with no author by this, and some print it.
        "key": "" if reference.authors else escape(reference.label),
        # The inner braces stop a style from changing the capitals of names and acronyms.
        "title": f"{{{escape(reference.title)}}}",
        _VENUE_FIELDS[reference.kind]: escape(reference.venue),
        "year": str(reference.year or ""),
        "volume": escape(reference.volume),
        "pages": reference.pages.replace("–", "--"),
        "doi": reference.doi,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{reference.kind}{{{reference.key},\n{lines}}}\n"
