"""The JSON that the API takes and gives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tirada.table.model.records import Role

PostJson = Annotated[dict[str, Any], Field(description="A post, as docs/api.md describes it.")]


class Suggestion(BaseModel):
    spelling: str = Field(description="What may have been meant, to put on a button.")
    line: str = Field(description="The whole command with that spelling, ready to send.")


class Error(BaseModel):
    code: str = Field(description="The cause, for logs. It may change, unlike the status.")
    message: str = Field(description="The reason, in the account's language.")
    suggestions: list[Suggestion] = Field([], description="Each likely reading of a command.")


class Problem(BaseModel):
    error: Error


class TableSummary(BaseModel):
    id: str
    name: str
    game: str
    role: Role
    my_turn: bool = Field(description="The table waits for a post or a decision of yours.")
    unread: int = Field(description="Counting stops at 100.")


class Scene(BaseModel):
    id: str
    name: str = Field(description="Empty for the first scene and the off-topic one.")
    off_topic: bool
    closed: bool


class Table(TableSummary):
    member: str = Field(description="Your id at this table.")
    scenes: list[Scene] = Field(description="Those that you may see.")
    cursor: str = Field(description="Read events from here to get only what comes next.")


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(
        description="Yours to choose: 1 to 64 letters, digits, hyphens or underscores."
        " Sending it again gives the first answer, and never a second roll."
    )
    text: str = Field(description="What you would type in the composer.")
    scene: str | None = Field(None, description="By default, the scene where the story is.")


class Answer(BaseModel):
    reply: str = Field(description="What only you are told, such as help or odds.")
    posts: list[PostJson] = Field(description="The posts that the command made or changed.")


class Event(BaseModel):
    new: bool = Field(description="False when an earlier post was edited, changed or removed.")
    post: PostJson


class Events(BaseModel):
    events: list[Event]
    cursor: str = Field(description="Give this one next time.")
    more: bool = Field(description="There are more events already.")


class Picture(BaseModel):
    id: str = Field(description="A command names it as `img:ID`.")
    url: str


class Imported(BaseModel):
    id: str = Field(description="The new table's.")


Audience = Literal["gm", "some", "everyone", "author"]
PageKind = Literal["person", "place", "clue", "handout", "lore"]


class PageSummary(BaseModel):
    id: str
    title: str
    kind: PageKind
    aliases: list[str] = Field(description="Other names that link to it after an `@`.")
    audience: Audience
    members: list[str] = Field(description="By name, for the audience `some`.")
    locked: bool = Field(description="Only its author and the GMs write in it.")


class Page(PageSummary):
    text: str = Field(description="Markdown.")


class Saved(Page):
    clashed: bool = Field(description="Someone else had rewritten the same lines. Both are kept.")


class PageEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str | None = None
    text: str | None = None
    base: str | None = Field(None, description="The text that you read before you changed it.")
    kind: PageKind | None = None
    aliases: list[str] | None = None
    audience: Audience | None = None
    members: list[str] = Field([], max_length=1000, description="By name, for `some`.")
    locked: bool | None = None
    scene: str | None = Field(None, description="Where its new readers are told of it.")


class Version(BaseModel):
    id: str
    at: int = Field(description="Milliseconds since 1970, UTC.")
    author: str
    title: str
    text: str


class NotesImported(BaseModel):
    added: int
    updated: int
    left_out: dict[str, str] = Field(description="The reason, by each file's path.")
