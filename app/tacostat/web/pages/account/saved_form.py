"""The form that saves results or changes saved ones."""

from dataclasses import dataclass, field
from typing import Self

from pydantic import ValidationError

from tacostat.errors import InputError
from tacostat.service.saving import NO_DIMENSION, SaveOptions, reading_options
from tacostat.store import SavedResult
from tacostat.web.pages.account.account_forms import Submission
from tacostat.web.pages.choosing.state import Change, Values
from tacostat.web.pages.data.inputs import Files

_WHEN_EMPTIED = {"name": "", "benchmark": "", "dimension": NO_DIMENSION, "direction": "auto"}


@dataclass(frozen=True)
class ResultsForm:
    """What the user changed in the form. It leaves out the rest, which another tab may have changed meanwhile."""

    edits: Values = field(default_factory=dict)
    files: Files = field(default_factory=lambda: Files("file"))
    lost_files: bool = False
    """Whether files were chosen that a refused page was unable to carry."""

    @classmethod
    def posted(cls, submission: Submission) -> Self:
        """Compare each control with its hidden `shown-<name>`, after adding any answer to a question."""
        fields, removes = dict(submission.fields), "remove" in submission.fields
        for answer in map(_answer, fields.get("change", ())):
            fields |= answer.set
            fields |= {name: [*fields.get(name, ()), *values] for name, values in answer.add.items()}
        names = list(SaveOptions.model_fields)
        if submission.files.uploads or not removes:
            names += [option.name for option in reading_options()]
        given = {name: list(dict.fromkeys(filter(None, map(str.strip, values)))) for name, values in fields.items()}
        edits = {name: given[name] for name in names if name in given and given[name] != given.get(f"shown-{name}", [])}
        return cls(edits, submission.files, "lost-files" in fields and not (submission.files.uploads or removes))

    def to_save(self) -> Values:
        """Return the edits as the API's options. Refuse to go on without the files that the user meant to send."""
        if self.lost_files:
            raise InputError(
                "Nothing was saved, because your files are no longer here. Choose them again.", field="file"
            )
        if self.edits.get("name") == []:
            raise InputError("Give the results a name.", field="name")
        return {name: values or [_WHEN_EMPTIED[name]] for name, values in self.edits.items()}


def shown_values(result: SavedResult) -> Values:
    """Return what the form's controls show for a saved result."""
    stated = result.stated
    return {
        "name": [result.name],
        "benchmark": [result.benchmark] if result.benchmark else [],
        "dimension": [str(stated.dimension)] if stated.dimension else [],
        "direction": [f"{metric}={way}" if metric else way for metric, way in stated.directions.items()],
    }


def _answer(sent: str) -> Change:
    try:
        return Change.model_validate_json(sent)
    except ValidationError:
        raise InputError("The page's record of your answer is damaged. Open the page again.") from None
