"""Rebuild a bundle's report from its data, and compare the numbers."""

import hashlib
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tacostat.document import Report
from tacostat.document.prose import listing
from tacostat.errors import InputError, TooLargeError
from tacostat.readers import Upload
from tacostat.render import OutputOptions, render
from tacostat.results import Results
from tacostat.service.bundle import MANIFEST, Manifest, values_digest, versions
from tacostat.service.changed_rules import Options, changed_rules, old_answer, rule_remarks
from tacostat.service.context import Context
from tacostat.service.gathering import combine
from tacostat.service.reporting import run_report
from tacostat.service.requests import ReportRequest
from tacostat.store.encoding import decode

# Another processor or library version may add in another order.
_TOLERANCE = 1e-9
_DIFFERENCES_LISTED = 20
_MOST_QUESTIONS = 8

Cell = tuple[str, str, str]
"""A table's key, a row and a column."""
Cells = dict[Cell, Any]


@dataclass(frozen=True)
class Reproduction:
    report: Report
    cells: int
    differences: list[str]
    remarks: list[str]


def reproduce_bundle(bundle: bytes, context: Context) -> Reproduction:
    """Rebuild the report by today's rules. For a bundle of 0.1.0, also say which rules change its numbers."""
    manifest, uploads, stored, published = _open(bundle, context)
    saved = [decode(upload.data) for upload in uploads["saved"]]
    # Reports have listed their claims ever since the rules changed.
    is_old = "claims" not in stored
    if is_old and manifest.report == "paper" and sum(table["id"] == "standing" for table in stored["tables"]) == 1:
        # The tests of a paper's only setting are now in its summary.
        published = {("summary" if k.startswith("standing") else k, r, c): v for (k, r, c), v in published.items()}

    def rebuild(options: Options) -> tuple[ReportRequest, Results, Report]:
        request = ReportRequest.parse(manifest.report, options, uploads["file"], shifted=uploads["shifted"])
        results = combine(request, saved, context)
        return request, results, run_report(request, results, context)

    def cells_of(report: Report) -> Cells:
        # 0.1.0 gave a lone column `error` no name, and the metric's name is part of a table's key.
        is_unnamed = is_old and not any("metric" in table["slice"] for table in stored["tables"])
        if is_unnamed and len({table.scope.metric for table in report.tables} - {None}) == 1:
            report = replace(report, tables=[replace(t, scope=replace(t.scope, metric=None)) for t in report.tables])
        return _cells(json.loads(render(replace(report, figures=(), sections=()), OutputOptions()).content))

    def differing(report: Report) -> dict[Cell, str]:
        rebuilt = cells_of(report)
        shared = [cell for cell in published if cell in rebuilt] if is_old else {**published, **rebuilt}
        return dict(_differences(published, rebuilt, shared))

    options, remarks = manifest.options, []
    for _ in range(_MOST_QUESTIONS):
        try:
            request, results, report = rebuild(options)
            break
        except InputError as error:
            if not (is_old and error.questions):
                raise
            for question in error.questions:
                choice = old_answer(question, stored.get("direction"))
                options = choice.applied_to(options)
                remarks.append(f'0.1.0 did not ask this: {question.text} It was answered "{choice.label}".')
    else:
        request, results, report = rebuild(options)

    differences = list(differing(report).values())
    cells = len(published)
    if is_old:
        cells = len(published.keys() & cells_of(report).keys())
        if cells < len(published):
            remarks.append(f"Today's tables lack {len(published) - cells:,} of the bundle's {len(published):,} cells.")
        if not cells:
            differences.append("No cell of the bundle could be checked.")
        remarks += rule_remarks(
            changed_rules(request, results), lambda more: frozenset(differing(rebuild(options | more)[2]))
        )
    if len(differences) > _DIFFERENCES_LISTED:
        differences[_DIFFERENCES_LISTED:] = [f"{len(differences) - _DIFFERENCES_LISTED:,} more cells differ."]
    remarks += [
        f"The bundle was made with {name} {then}; this is {now}."
        for name, now in versions().items()
        if (then := manifest.versions.get(name)) != now
    ]
    if values_digest(results) != manifest.values_sha256:
        used = f" It used the stored {listing(manifest.stored)}." if manifest.stored else ""
        remarks.append(f"The values gathered here are not those that the bundle was made from.{used}")
    return Reproduction(report, cells, differences, remarks)


def _open(bundle: bytes, context: Context) -> tuple[Manifest, dict[str, list[Upload]], dict[str, Any], Cells]:
    uploads: dict[str, list[Upload]] = {"file": [], "shifted": [], "saved": []}
    try:
        with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
            if sum(member.file_size for member in archive.infolist()) > context.settings.max_unpacked_mb * 10**6:
                raise TooLargeError(f"The bundle unpacks to more than {context.settings.max_unpacked_mb} MB.")
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            for file in manifest.files:
                data = archive.read(file.path)
                if hashlib.sha256(data).hexdigest() != file.sha256:
                    raise InputError(f"{file.path} has changed since the bundle was made: its hash differs.")
                uploads[file.role].append(file.as_upload(data))
            stored = json.loads(archive.read("report.json"))
            return manifest, uploads, stored, _cells(stored)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        raise InputError(
            f"This is not a whole Tacostat bundle: it needs {MANIFEST}, report.json and the data that they name. "
            "Make one with --format zip."
        ) from None


def _cells(report: dict[str, Any]) -> Cells:
    return {
        (table["key"], row, column): cell
        for table in report["tables"]
        for row, cells in zip(table["index"], table["data"], strict=True)
        for column, cell in zip(table["columns"], cells, strict=True)
    }


def _differences(published: Cells, rebuilt: Cells, compared: Iterable[Cell]) -> Iterator[tuple[Cell, str]]:
    for cell in compared:
        then, now = published.get(cell, "nothing"), rebuilt.get(cell, "nothing")
        numbers = isinstance(then, int | float) and isinstance(now, int | float)
        if not (math.isclose(then, now, rel_tol=_TOLERANCE) if numbers else then == now):
            yield cell, "Table {}, row {}, column {}: ".format(*cell) + f"the bundle has {then}, and this run {now}."
