"""Looking after a server's data: passwords, backups, and moving to another database."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tirada.cli.options import Data, DatabaseUrl, Lang, announce, data_folder
from tirada.language import Refusal, phrase

if TYPE_CHECKING:
    from sqlalchemy import URL

Replace = Annotated[bool, typer.Option("--replace")]


def reset_password(
    name: str, data: Data = None, database: DatabaseUrl = None, lang: Lang = None
) -> None:
    """Give an account a new password, and end its sessions and tokens."""
    from tirada.server.accounts.recovery import reset_password
    from tirada.store.db.engines import database_url

    account, password = reset_password(database_url(database, data_folder(data)), name)
    announce(phrase("admin.new_password", name=account.name, password=password))


def backup(file: Path, data: Data = None, database: DatabaseUrl = None, lang: Lang = None) -> None:
    """Copy everything to one new file. The server may be running."""
    from tirada.store.db.engines import database_url
    from tirada.store.maintenance.backups import back_up

    back_up(database_url(database, data_folder(data)), file)
    announce(phrase("admin.backed_up", file=str(file)))


def restore(
    file: Path,
    data: Data = None,
    database: DatabaseUrl = None,
    replace: Replace = False,
    lang: Lang = None,
) -> None:
    """Load a backup. The server must be stopped."""
    from tirada.store.db.engines import database_url, sqlite_url

    if not file.is_file():
        raise Refusal("backup.no_such_file", file=str(file))
    if file.suffix == ".tirada":
        raise Refusal("backup.is_an_archive", file=str(file))
    folder = data_folder(data)
    _copy(sqlite_url(file), database_url(database, folder), folder, replace)


def move(
    target: Annotated[str, typer.Argument(metavar="URL")],
    data: Data = None,
    database: DatabaseUrl = None,
    replace: Replace = False,
    lang: Lang = None,
) -> None:
    """Copy everything to another database, such as PostgreSQL. The server must be stopped."""
    from tirada.store.db.engines import database_url
    from tirada.store.db.locks import unserved

    folder = data_folder(data)
    source = database_url(database, folder)
    with unserved(source):
        _copy(source, database_url(target, folder), folder, replace)


def _copy(source: URL, target: URL, folder: Path, replace: bool) -> None:
    from tirada.store.db.engines import describe
    from tirada.store.db.locks import unserved
    from tirada.store.maintenance import restoring

    if source == target:
        raise Refusal("backup.same_database")
    with unserved(target):
        replaced = restoring.restore(source, target, folder, replace=replace)
    if replaced:
        announce(phrase("admin.replaced", file=str(replaced)))
    announce(phrase("admin.copied", source=describe(source), target=describe(target)))
