"""Keeps or drops the user's choices when the data changes.

An edited, added or removed file keeps them all. Another experiment must not inherit them: a direction that was right
for accuracies would reverse a verdict on errors.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tacostat.benchmarks.options import UploadOptions
from tacostat.errors import InputError
from tacostat.readers import Upload
from tacostat.web.pages.choosing.choices import Choices
from tacostat.web.pages.choosing.names import LAYOUT_OPTIONS, PICKS, RENAMES, new_names
from tacostat.web.pages.choosing.scopes import TESTS
from tacostat.web.pages.choosing.state import Change, LastRead, ValueChoices, Values
from tacostat.web.pages.data.inputs import batch_checksums

Data = TypeVar("Data")

_VALUE_OPTIONS = {"direction", "folds", "test_share", "rope", "differences", "missing", "tolerance", "cutoff"}
_VALUE_OPTIONS |= set(UploadOptions.model_fields)
_NAME_OPTIONS = {"milestone", "dimension", *RENAMES.values(), *(name for names in PICKS.values() for name in names)}
_DATA_OPTIONS = {*LAYOUT_OPTIONS, *_VALUE_OPTIONS, *_NAME_OPTIONS}
_BATCH = "batch "


@dataclass
class DataChanges:
    """Reads the uploads, and drops the choices that were made for earlier data and cannot apply to them."""

    choices: Choices
    uploads: Sequence[Upload]
    forgotten: Values = field(default_factory=dict)
    inherited: Values = field(default_factory=dict)
    """Choices such as the direction that are still in use, although the sources they were made for are gone."""

    def read(self, read_uploads: Callable[[], Data], names_in: Callable[[Data], Values]) -> Data:
        """Read the uploads and record them in the state. `read_uploads` uses the choices, but renames nothing."""
        last, batches = self.choices.state.last_read, list(batch_checksums(self.uploads).values())
        if last is None or last.batches == batches:
            data = read_uploads()
        else:
            data = self._read_new(read_uploads, names_in, last, batches)
        files, said = [upload.name for upload in self.uploads], self._current_choices(_DATA_OPTIONS)
        self.choices.state.last_read = LastRead(files=files, batches=batches, names=names_in(data), choices=said)
        return data

    def check_sources(self, metrics: Sequence[str], others: Sequence[str] = ()) -> None:
        """Forget or point out what was said of the values, once every source that it was said of is gone.

        `metrics` are those of the uploads, and `others` name the saved and stored sources.
        """
        state, metrics = self.choices.state, metrics or [""]
        sources = sorted({*(f"{_BATCH}{upload.batch}" for upload in self.uploads), *others})
        earlier = state.value_choices
        if earlier and set(sources).isdisjoint(earlier.sources):
            if set(sources) & set(earlier.latest_sources) and set(metrics) & set(earlier.metrics):
                self._inherit(earlier.choices)
            # Files that replaced other files at once have been judged by their names, in `read`.
            elif not _are_files_replaced(earlier.latest_sources, sources):
                self._forget(_VALUE_OPTIONS, earlier.choices)
        elif earlier and earlier.choices == self._current_choices(_VALUE_OPTIONS):
            earlier.latest_sources = sources
            return
        state.value_choices = ValueChoices(
            choices=self._current_choices(_VALUE_OPTIONS),
            sources=sources,
            metrics=list(metrics),
            latest_sources=sources,
        )

    def _read_new(
        self, read_uploads: Callable[[], Data], names_in: Callable[[Data], Values], last: LastRead, batches: list[int]
    ) -> Data:
        earlier = set(last.files)
        are_new = [upload.name not in earlier for upload in self.uploads]
        all_replaced = all(are_new)
        if any(are_new):
            # A list of the only tables to read would shut out the new file.
            self._forget({"read_table"}, last.choices)
        try:
            data = read_uploads()
        except InputError:
            if not (all_replaced and self._forget(LAYOUT_OPTIONS, last.choices)):
                raise
            data = read_uploads()
        names = names_in(data)
        if set(batches) & set(last.batches):
            self._follow_batches(last, batches, names["algorithms"])
            return data
        if set(names["algorithms"]).isdisjoint(last.names["algorithms"]):
            self._forget(_VALUE_OPTIONS | _NAME_OPTIONS, last.choices)
            return read_uploads() if self._forget(LAYOUT_OPTIONS, last.choices) else data
        if set(names["metrics"] or [""]).isdisjoint(last.names["metrics"] or [""]):
            self._forget(_VALUE_OPTIONS, last.choices)
        elif all_replaced:
            self._inherit(last.choices)
        return data

    def _follow_batches(self, last: LastRead, batches: list[int], algorithms: list[str]) -> None:
        """Keep what was said of a batch's algorithm when it takes another name, as it does once it has a namesake."""
        earlier = last.names["algorithms"]
        if (len(earlier), len(algorithms)) != (len(last.batches), len(batches)):
            return
        now = dict(zip(batches, algorithms, strict=True))
        pairs = [(old, now[batch]) for batch, old in zip(last.batches, earlier, strict=True) if batch in now]
        moves = {old: new for old, new in pairs if old not in algorithms and new not in earlier}
        renames = new_names(earlier, self.choices["rename"])
        for old in moves.keys() & renames.keys():
            self.choices.apply(Change(set={f"rename[{old}]": [], f"rename[{moves.pop(old)}]": [renames[old]]}))
        for _, values in self._choices_in_all_scopes(PICKS["algorithms"]):
            values[:] = [moves.get(value, value) for value in values]

    def _inherit(self, said: Values) -> None:
        active = self.choices.active
        self.inherited = {name: active[name] for name in active if name in _VALUE_OPTIONS and said.get(name)}

    def _forget(self, names: Collection[str], said: Values) -> bool:
        """Drop what was said of the earlier data, but nothing that has been said since. Say whether any was dropped."""
        earlier = {name: said.pop(name, []) for name in names}
        dropped = False
        for name, values in self._choices_in_all_scopes(names):
            if stale := [value for value in values if value in earlier[name]]:
                self.forgotten.setdefault(name, []).extend(stale)
                values[:] = [value for value in values if value not in stale]
                dropped = True
        return dropped

    def _current_choices(self, names: Collection[str]) -> Values:
        said: Values = {}
        for name, values in self._choices_in_all_scopes(names):
            said.setdefault(name, []).extend(values)
        return said

    def _choices_in_all_scopes(self, names: Collection[str]) -> list[tuple[str, list[str]]]:
        """List these choices in every scope, since those of a report that is not shown would come back with it."""
        return [
            (name, values)
            for scope, chosen in self.choices.state.choices.items()
            for name, values in chosen.items()
            # A benchmark's dimension also chooses among its stored results.
            if name in names and not scope.startswith(TESTS) and (name, scope.split()[0]) != ("dimension", "benchmark")
        ]


def _are_files_replaced(earlier: Sequence[str], now: Sequence[str]) -> bool:
    has_files = all(any(source.startswith(_BATCH) for source in sources) for sources in (earlier, now))
    return has_files and set(earlier).isdisjoint(now)
