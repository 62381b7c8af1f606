"""Every setting, read from `TACOSTAT_*` variables."""

import os
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError, model_validator

from tacostat.errors import InputError


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('tacostat', appauthor=False) / 'tacostat.db'}"


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    database_url: str = Field(
        default_factory=_default_database_url,
        repr=False,
        description="A SQLAlchemy URL. By default, a SQLite file in the user's data directory.",
    )
    database_timeout_seconds: PositiveInt = Field(10, description="How long to wait for one answer from the database.")
    registration: Literal["open", "closed"] = Field("open", description="Whether visitors may sign up.")
    root_path: str = Field("", description="The path prefix under which a reverse proxy serves the app.")
    trusted_proxies: str = Field(
        "127.0.0.1,::1", description="Addresses, comma-separated, whose X-Forwarded headers are believed."
    )

    session_days: PositiveInt = Field(30, description="How long a sign-in lasts.")
    token_days: PositiveInt = Field(365, description="How long an API token lasts.")
    quota_mb: PositiveInt = Field(200, description="The stored size of one account's saved results.")
    quota_results: PositiveInt = Field(500, description="Saved results in one account.")
    rate_window_minutes: PositiveInt = Field(15, description="The period over which the next three are counted.")
    max_sign_ups: PositiveInt = Field(100, description="Sign-ups from one address.")
    max_wrong_passwords: PositiveInt = Field(10, description="Wrong passwords for one name from one address.")
    max_wrong_passwords_overall: PositiveInt = Field(
        100, description="Wrong passwords from one address for all names, and for one name from all addresses."
    )

    max_request_mb: PositiveInt = Field(100, description="The size of one request.")
    max_unpacked_mb: PositiveInt = Field(500, description="The unpacked size of archives and workbooks.")
    max_archive_members: PositiveInt = Field(50_000, description="Files in the archives and folders of one upload.")
    max_values: PositiveInt = Field(5_000_000, description="Values in one comparison.")
    max_algorithms: PositiveInt = Field(500, description="Algorithms in one comparison.")
    max_problems: PositiveInt = Field(10_000, description="Problems in one comparison.")
    max_slices: PositiveInt = Field(2_000, description="Combinations of metric, dimension and milestone.")
    max_work_seconds: PositiveFloat = Field(
        30, description="The server ends a request that has used this much processor time."
    )
    max_heavy_jobs: PositiveInt = Field(2, description="Long reports that one worker runs at once.")
    max_waiting_jobs: PositiveInt = Field(128, description="Short reports that one worker queues before it says 503.")

    # Not pydantic-settings: it imports asyncio, ssl and argparse, which cost a small report's command 5% of its time.
    @model_validator(mode="before")
    @classmethod
    def _with_variables(cls, given: dict[str, Any]) -> dict[str, Any]:
        variables = {name.lower(): value for name, value in os.environ.items() if value}
        return {name: variables[key] for name in cls.model_fields if (key := f"tacostat_{name}") in variables} | given


def settings_from_environment() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # Without the value, which may hold a password.
        first = error.errors()[0]
        raise InputError(f"TACOSTAT_{str(first['loc'][0]).upper()} is not valid. {first['msg']}.") from None
