"""Each character's last roll, for as long as Drama can change it or it can be tried again."""

from msgspec.structs import replace

from tirada.language import Refusal
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.roll_card import LastRoll
from tirada.table.cards.tasks import Task
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.posts import Post
from tirada.table.model.records import Character, Scene, Unveiled
from tirada.table.secrecy import audiences
from tirada.table.system.game import roll_rules_of


def remember(draft: Draft, last: LastRoll) -> None:
    """For whoever misses a secret roll, the one before is still the last."""
    before = draft.all(LastRoll).get(last.id)
    if before and draft.witnesses():
        readers = last.post.scene, last.post.audience
        kept = (it for it in _chain(before) if (it.post.scene, it.post.audience) != readers)
        last = _linked([last, *kept])
    draft.put(last)


def _chain(last: LastRoll) -> list[LastRoll]:
    return [replace(last, earlier=()), *last.earlier]


def _linked(chain: list[LastRoll]) -> LastRoll:
    return replace(chain[0], earlier=tuple(chain[1:]))


def last_roll(view: View, id: str) -> LastRoll | None:
    """The latest that this member knows of."""
    last, known = view.get(LastRoll, id), view.known.get(LastRoll, id)
    if last is None or known is None or known is last:
        return known
    same = next(each for each in _chain(last) if each.post.id == known.post.id)
    return replace(same, closed=known.closed)


def open_roll(view: View, character: Character) -> LastRoll | None:
    """The character's last roll, if this member knows of it and nothing has built on it."""
    last = last_roll(view, character.id)
    if last is None or last.closed:
        return None
    if last.attempt.task:
        task = view.get(Task, last.attempt.task)
        for share in reversed(task.shares if task else ()):
            if share.post == last.post.id:
                return last
            # Only what everyone saw can close a roll, or its closing would give a secret away.
            if share.audience is None and share.scene in (None, last.post.scene):
                break
        return None
    return last


def as_now(view: View, last: LastRoll) -> Post:
    """Its post, with the audience that it has now."""
    if last.post.audience and view.get(Unveiled, last.post.id):
        return replace(last.post, audience=None)
    return last.post


def close_roll(draft: Draft, id: str) -> None:
    """Not a read, since closing a roll depends on nothing in it."""
    last = draft.all(LastRoll).get(id)
    if last is None:
        return
    if witnesses := draft.witnesses():
        draft.put(_linked([_closed_for(each, witnesses.members) for each in _chain(last)]))
    else:
        draft.put(_linked([replace(each, closed=True, closed_for=None) for each in _chain(last)]))


def _closed_for(last: LastRoll, members: tuple[str, ...]) -> LastRoll:
    if last.closed and last.closed_for is None:
        return last
    told = dict.fromkeys((*(last.closed_for or ()), *members))
    return replace(last, closed=True, closed_for=tuple(told))


def revise(draft: Draft, id: str, post: Post) -> None:
    if held := draft.get(LastRoll, id):
        chain = (replace(it, post=post) if it.post.id == post.id else it for it in _chain(held))
        draft.put(_linked(list(chain)))


def second_try(view: View, last: LastRoll) -> Attempt:
    """The failed attempt again, harder, and without the options that were paid for."""
    post = as_now(view, last)
    if not audiences.shows_result(post.audience, view.member):
        raise Refusal("retry.blind")
    if last.attempt.rival:
        raise Refusal("retry.contest")
    if last.attempt.use:
        raise Refusal("retry.power")
    if last.closed or last.side.roll.veiled or not last.fell_short:
        raise Refusal("retry.nothing")
    if audiences.has_more_readers(view.scene, than=view.all(Scene)[post.scene]):
        raise Refusal("retry.hidden")  # its label and its task would come along
    rules = roll_rules_of(view)
    lasting = {option.key for option in rules.options if option.lasting}
    options = {key: value for key, value in last.attempt.options.items() if key in lasting}
    return replace(last.attempt, difficulty=rules.harder(view, last), options=options)
