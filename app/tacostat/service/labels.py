"""The names that people give to their saved results and tokens."""

import unicodedata

from tacostat.errors import InputError

MAX_LABEL_LENGTH = 200


def clean_label(typed: str, what: str) -> str:
    """Collapse white space, and refuse a name that is empty, too long or unprintable."""
    label = " ".join(typed.split())
    if not label:
        raise InputError(f"Give the {what} a name.", field="name")
    if len(label) > MAX_LABEL_LENGTH:
        raise InputError(f"The name has {len(label):,} characters; the limit is {MAX_LABEL_LENGTH}.", field="name")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in label):
        raise InputError("The name has a control character. Type it again.", field="name")
    return label
