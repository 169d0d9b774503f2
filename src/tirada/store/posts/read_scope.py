"""One reader's sight of one table at one moment, which every read of posts is given."""

from dataclasses import dataclass

from tirada.store.db.positions import last_position
from tirada.table.model.posts import Post
from tirada.table.model.records import Member
from tirada.table.model.state import State
from tirada.table.secrecy.gate import post_for
from tirada.table.secrecy.pages import Notebook, notebook_for


@dataclass(frozen=True, slots=True)
class ReadScope:
    table_id: str
    seq: int
    state: State
    reader: Member
    borrowed: bool = False  # by a GM, who must not get the reader's private pages

    @property
    def horizon(self) -> int:
        """Later posts are left for later: this state cannot say who may see them."""
        return last_position(self.seq)

    @property
    def notebook(self) -> Notebook:
        return notebook_for(self.state, self.reader, self.borrowed)

    def show(self, post: Post) -> Post | None:
        return post_for(self.state, self.reader, post)
