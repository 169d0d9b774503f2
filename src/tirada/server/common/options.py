"""What the operator chose, as each worker process receives it."""

import os
from pathlib import Path
from typing import Self

import msgspec

_ENVIRONMENT_VARIABLE = "_TIRADA_WORKER_OPTIONS"


class Options(msgspec.Struct, frozen=True):
    database: str
    data: str
    fixed_url: str | None = None
    push_to_loopback: bool = False
    tunnel_file: str | None = None
    """Holds the tunnel's address, where every process can read it."""

    @property
    def folder(self) -> Path:
        return Path(self.data)

    @property
    def public_url(self) -> str | None:
        """The address that players use. A tunnel's changes, so ask each time."""
        return Path(self.tunnel_file).read_text() if self.tunnel_file else self.fixed_url

    @property
    def has_tunnel(self) -> bool:
        return self.tunnel_file is not None

    def as_environment(self) -> dict[str, str]:
        return {_ENVIRONMENT_VARIABLE: msgspec.json.encode(self).decode()}

    @classmethod
    def from_environment(cls) -> Self:
        return msgspec.json.decode(os.environ[_ENVIRONMENT_VARIABLE], type=cls)
