"""What the operator chose, as each worker process receives it."""

from pathlib import Path

import msgspec

ENVIRONMENT_VARIABLE = "_TIRADA_WORKER_OPTIONS"


class Options(msgspec.Struct, frozen=True):
    database: str
    data: str
    public_url: str | None = None
    push_to_loopback: bool = False

    @property
    def folder(self) -> Path:
        return Path(self.data)
