"""What an interface hands to the service."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from propcache.api import cached_property

from tacostat.settings import Settings, settings_from_environment

if TYPE_CHECKING:
    from tacostat.store import Store


@dataclass
class Context:
    """The settings and the store of one server, command or Python process."""

    settings: Settings = field(default_factory=settings_from_environment)

    @cached_property
    def store(self) -> "Store":
        """Open the store on first use, since uploads need none. While the database is away, each use tries again."""
        from tacostat.service.database import open_store

        return open_store(self.settings)
