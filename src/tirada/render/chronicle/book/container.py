"""An EPUB's ZIP file, which is handed over as it grows."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

MEDIA_TYPE = "application/epub+zip"


class _Tail(BytesIO):
    """The end of a file whose start has been sent.

    `ZipFile` can still go back to put a member's size in its header, which `mimetype` must have.
    """

    sent = 0

    def tell(self) -> int:
        return self.sent + super().tell()

    def seek(self, position: int, whence: int = 0, /) -> int:
        return self.sent + super().seek(position - self.sent * (whence == 0), whence)

    def take(self) -> bytes:
        data = self.getvalue()
        super().seek(0)
        self.truncate()
        self.sent += len(data)
        return data


class Container:
    def __init__(self) -> None:
        self._tail = _Tail()
        self._zip = ZipFile(self._tail, "w")
        self._zip.writestr(ZipInfo("mimetype"), MEDIA_TYPE)

    def add(self, name: str, data: bytes) -> None:
        self._zip.writestr(
            ZipInfo(name), data, ZIP_STORED if name.endswith(".jpg") else ZIP_DEFLATED
        )

    def take(self) -> bytes:
        """What has been written since the last time."""
        return self._tail.take()

    def close(self) -> bytes:
        self._zip.close()
        return self.take()
