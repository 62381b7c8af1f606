"""Options as forms and flags carry them: lists of strings by name, described and checked by their models."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar, cast, get_origin

from pydantic import BaseModel, ValidationError

from tacostat.errors import InputError, unknown_name

Fields = Mapping[str, Sequence[str]]
Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True, kw_only=True)
class Option:
    """One field of an options model, as a form, a flag or a line of the docs needs it."""

    name: str
    title: str
    description: str
    type: Literal["string", "integer", "number", "boolean", "array", "object"]
    default: Any = None
    required: bool = False
    repeatable: bool = False
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    picks: str | None = None
    """The part of the data whose names are its choices, such as "algorithms"."""
    proposal: bool = False
    """Whether it names the user's own algorithm."""


@cache
def describe(model: type[BaseModel]) -> tuple[Option, ...]:
    schema = model.model_json_schema()
    options = []
    for name, declared in schema["properties"].items():
        value = declared.get("anyOf", [declared])[0]
        repeatable = value.get("type") == "array"
        value = value.get("items", {}) if repeatable else value
        if "$ref" in value:
            value = schema["$defs"][value["$ref"].rpartition("/")[2]]
        options.append(
            Option(
                name=name,
                title=model.model_fields[name].title or name.replace("_", " ").capitalize(),
                description=declared.get("description", ""),
                type=value.get("type", "string"),
                default=declared.get("default"),
                required=name in schema.get("required", ()),
                repeatable=repeatable,
                choices=tuple(map(str, value.get("enum", ()))),
                minimum=value.get("minimum", value.get("exclusiveMinimum")),
                maximum=value.get("maximum", value.get("exclusiveMaximum")),
                picks=declared.get("picks"),
                proposal=declared.get("proposal", False),
            )
        )
    return tuple(options)


def to_fields(values: Mapping[str, object]) -> dict[str, list[str]]:
    """Spell Python values as a form would send them. A mapping gives `key=value` pairs, and None is left out."""
    return {name: _spelt(value) for name, value in values.items() if value is not None}


def _spelt(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0:
        return [text for item in value for text in _spelt(item)]
    return [str(value).lower() if isinstance(value, bool) else str(value)]


def require_known(fields: Fields, known: Collection[str]) -> None:
    """Refuse a misspelt option, which would otherwise change nothing without a word."""
    for name, values in fields.items():
        if name not in known and any(values):
            raise InputError(unknown_name("option", name, known))


def single_value(fields: Fields, name: str) -> str | None:
    """Give an option's one value, or None if it is blank. Refuse different values."""
    given = {value.strip() for value in fields.get(name, ())} - {""}
    if len(given) > 1:
        raise InputError(f"The option {name} was given {len(given)} times; give it once.", field=name)
    return given.pop() if given else None


@cache
def repeatable_by_name(model: type[BaseModel]) -> Mapping[str, bool]:
    """List a model's options, with whether each takes several values."""
    return {name: get_origin(field.annotation) is tuple for name, field in model.model_fields.items()}


@cache
def _defaults(model: type[BaseModel]) -> BaseModel:
    return model.model_validate({})


def parse(model: type[Model], fields: Fields) -> Model:
    """Build the model from its own fields among `fields`. A blank, as an untouched form sends, means the default."""
    values: dict[str, object] = {}
    repeatable = repeatable_by_name(model)
    for name, texts in fields.items():
        if name in repeatable and (given := [text.strip() for text in texts if text.strip()]):
            values[name] = given if repeatable[name] else single_value(fields, name)
    try:
        return model.model_validate(values) if values else cast(Model, _defaults(model))
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
        if not first["loc"]:
            raise InputError(f"{reason}.") from None
        name, wrong = str(first["loc"][0]), first["input"]
        shown = ", ".join(wrong) if isinstance(wrong, list) else str(wrong)
        raise InputError(f'The option {name} cannot be "{shown[:100]}": {reason}.', field=name) from None
