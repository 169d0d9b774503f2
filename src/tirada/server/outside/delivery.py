"""What is sent to someone who is away, and the ways in which that fails."""

from dataclasses import dataclass

from tirada.language import Language, Phrase


@dataclass(frozen=True, slots=True)
class Message:
    """Its links are paths, which each channel puts after the server's address as it needs."""

    language: Language
    title: str
    body: str
    path: str
    unsubscribe_path: str = ""
    tag: str = ""  # a later one with the same tag may take its place


class Undelivered(Exception):
    """Its `cause` is fit for the log and for the owner: it holds no address and no secret."""

    def __init__(self, cause: Phrase) -> None:
        self.cause = cause


class TryLater(Undelivered):
    def __init__(self, cause: Phrase, seconds: float = 0) -> None:
        super().__init__(cause)
        self.seconds = seconds


class Gone(Undelivered):
    """That destination will never take another."""
