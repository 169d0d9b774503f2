"""Making the data folder and its files, for their owner alone."""

from pathlib import Path

from tirada.language import Refusal


def create_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except FileExistsError:
        raise Refusal("storage.not_a_folder", path=str(folder)) from None
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(folder), cause=str(error.strerror)) from error


def create_private(file: Path) -> None:
    create_folder(file.parent)
    try:
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(file), cause=str(error.strerror)) from error


def replace_private(file: Path, content: bytes) -> None:
    """Whoever reads it meanwhile gets the old content or the new, whole."""
    unfinished = file.with_name(f"{file.name}.new")
    create_private(unfinished)
    try:
        unfinished.write_bytes(content)
        unfinished.replace(file)
    except OSError as error:
        raise Refusal("storage.unwritable", path=str(file), cause=str(error.strerror)) from error
