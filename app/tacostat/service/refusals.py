"""Refusals that depend on who asks, not on what was sent."""

from tacostat.errors import InputError, UnavailableError


class SignInError(InputError):
    """No credentials, or wrong ones."""


class ForbiddenError(InputError):
    """The request asks for something that the operator has turned off."""


class RateLimitError(UnavailableError):
    """Too many attempts; `retry_after` says when the next one is allowed."""
