"""The works that the text may cite."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tacostat.analyses.slugs import unique_slugs
from tacostat.document import Cite, Reference, Section
from tacostat.document.bibliography import bibliography
from tacostat.reports.paper.phrases import Parts
from tacostat.reports.paper.plan import Plan

_AUTHOR = r"(?:[A-Z]\. )+[^\s,.]+"
_CITATION = re.compile(
    rf"(?P<authors>{_AUTHOR}(?:(?:, | and ){_AUTHOR})*) \((?P<year>\d{{4}})\)\. (?P<title>.+?)\. (?P<venue>.+)"
)
_FULL_NAME = r"[^\s,.]+(?: [^\s,]+){1,3}?"
_ENTRY = re.compile(
    rf"(?:(?P<authors>{_FULL_NAME}(?:, {_FULL_NAME})+)\. )?(?:(?P<title>.+)\. )?"
    r"(?P<venue>Entry to the (?:CEC )?(?P<year>\d{4}) competition.*)"
)


def cite(*keys: str) -> Cite:
    return Cite(keys)


class Library:
    """The works on the methods, and those that the benchmark and the stored algorithms ask to have cited."""

    def __init__(self, plan: Plan) -> None:
        self._citations = {name: source.citation for name, source in plan.sources.items() if source.citation}
        self._benchmark = plan.benchmark.protocol.citation if plan.benchmark else ""
        owners = {citation: name for name, citation in reversed(self._citations.items())}
        if plan.benchmark:
            owners[self._benchmark] = plan.benchmark.protocol.title
        keys = unique_slugs([f"source-{name.lower()}" for name in owners.values()])
        self._credits = {text: _reference(key, owners[text], text) for key, text in zip(keys, owners, strict=True)}

    @property
    def benchmark(self) -> Cite:
        return cite(self._credits[self._benchmark].key)

    def credit(self, names: Iterable[str]) -> Parts:
        """Nothing for algorithms whose only citation is the benchmark's."""
        citations = dict.fromkeys(map(self._citations.get, names))
        if keys := [self._credits[text].key for text in citations if text and text != self._benchmark]:
            yield from (" ", cite(*keys))

    def cited_in(self, sections: Iterable[Section]) -> list[Reference]:
        """List the references that these sections cite, in order of first citation."""
        by_key = {reference.key: reference for reference in (*bibliography().values(), *self._credits.values())}
        parts = (part for section in sections for paragraph in section.paragraphs for part in paragraph)
        keys = dict.fromkeys(key for part in parts if isinstance(part, Cite) for key in part.keys)
        return [by_key[key] for key in keys]


def _reference(key: str, name: str, citation: str) -> Reference:
    """Split a citation that reads "A. Author (2020). Title. Venue" or names a competition. Others stay whole."""
    if found := _CITATION.fullmatch(citation):
        authors, year = re.findall(_AUTHOR, found["authors"]), int(found["year"])
        return Reference(key=key, kind="misc", authors=authors, title=found["title"], venue=found["venue"], year=year)
    whole = Reference(key=key, kind="misc", authors=(), title=citation, venue="", year=None, label=name)
    if found := _ENTRY.fullmatch(citation):
        authors, title = found["authors"].split(", ") if found["authors"] else [], found["title"] or name
        return replace(whole, authors=authors, title=title, venue=found["venue"], year=int(found["year"]))
    return whole
