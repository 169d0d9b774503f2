"""Rolling, in the open or in secret, and rolls that the GM asks for."""

from msgspec.structs import replace

from tirada.dice import notation
from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.random_tables import TableRoll
from tirada.table.cards.roll_card import Ask, Asks, RollCard, Secrets
from tirada.table.characters.players import addressees
from tirada.table.commands.arguments import named_post
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.events import Revealed
from tirada.table.model.records import Unveiled
from tirada.table.rolls import asking, last_rolls, rolling
from tirada.table.rolls.last_rolls import second_try
from tirada.table.rolls.reading.roll_options import SECRECY, read_own_options, stricter
from tirada.table.rolls.reading.roll_text import read_attempt, read_rolls
from tirada.table.rolls.wording import summary
from tirada.table.syntax.words import Words
from tirada.table.turns import floor


def _roll(draft: Draft, words: Words, secrecy: str | None = None, plain: bool = False) -> None:
    for attempt in read_rolls(draft, words.rest(), plain):
        attempt = replace(attempt, secrecy=stricter(secrecy, attempt.secrecy))
        if ask := _answered_by(draft, attempt):
            asked = ask.attempt
            options, label = {**asked.options, **attempt.options}, attempt.label or asked.label
            _answer(draft, ask, replace(asked, options=options, label=label), attempt.secrecy)
            continue
        if "reflexive" not in attempt.options:
            floor.require(draft, Access.ACTION)
        rolling.make(draft, attempt, rolling.audience_for(draft, attempt.secrecy))


def _answered_by(draft: Draft, typed: Attempt) -> Ask | None:
    """Typing the roll that was asked for answers it, as its button would."""
    alike = [ask for ask in _asks(draft) if _fits(typed, ask.attempt)]
    for ask in alike:
        if ask.attempt.pool.modifier == typed.pool.modifier:
            return ask
    for ask in alike if typed.difficulty is None else ():
        if (difficulty := ask.attempt.difficulty) is not None:
            # Rolled as it stands, it would miss the difficulty that its writer has in mind.
            refusal = Refusal("ask.nearly", roll=summary(draft, ask.attempt))
            raise refusal.offering(typed.what, f"{typed.what} dif {difficulty}")
    return None


def _fits(typed: Attempt, asked: Attempt) -> bool:
    """Whatever the typed roll leaves unsaid is as it was asked."""
    rival, wanted = typed.rival, asked.rival
    same_rival = rival is None or (
        wanted is not None
        and rival.character == wanted.character
        and rival.pool.is_same(wanted.pool)
        and rival.difficulty in (None, wanted.difficulty)
    )
    return (
        same_rival
        and typed.pool.basis == asked.pool.basis
        and typed.difficulty in (None, asked.difficulty)
        and typed.task in (None, asked.task)
        and typed.purpose in ((), asked.purpose)
    )


def _asks(draft: Draft) -> list[Ask]:
    character = draft.character
    asks = draft.all(Asks).get(character.id) if character else None
    return [ask for ask in asks.pending if ask.scene == draft.scene.id] if asks else []


def _withdraw(draft: Draft, ask: Ask) -> None:
    asks = draft.need(Asks, draft.actor.id)
    draft.put(replace(asks, pending=tuple(each for each in asks.pending if each != ask)))


def _answer(draft: Draft, ask: Ask, attempt: Attempt, secrecy: str | None = None) -> None:
    _withdraw(draft, ask)
    rolling.make(draft, attempt, rolling.audience_for(draft, stricter(ask.secrecy, secrecy)))


@command("roll", "tiro t tirar", "roll r", Access.REACTION, whispered=True)
def roll(draft: Draft, words: Words) -> None:
    if words.done and _asks(draft):
        answer.run(draft, words)
    else:
        _roll(draft, words)


@command("sum", "suma", "sum", Access.REACTION, whispered=True)
def plain_sum(draft: Draft, words: Words) -> None:
    _roll(draft, words, plain=True)


@command("private", "secreta", "private gmroll gr", Access.REACTION, whispered=True)
def private(draft: Draft, words: Words) -> None:
    _roll(draft, words, "private")


@command("blind", "oculta", "blind", Access.REACTION, whispered=True)
def blind(draft: Draft, words: Words) -> None:
    _roll(draft, words, "blind")


@command("reveal", "revelar", "reveal", Access.FREE, undoable=False)
def reveal(draft: Draft, words: Words) -> None:
    """The GM reveals any secret roll, and a player their own private ones."""
    if words.done:
        secrets = draft.all(Secrets).get(draft.scene.id)
        mine = [
            post
            for post, member, is_blind in (secrets.posts if secrets else ())
            if not draft.get(Unveiled, post)
            and (draft.member.is_gm or (member == draft.member.id and not is_blind))
        ]
        if not mine:
            raise Refusal("reveal.nothing")
        id = mine[-1]
    elif draft.member.is_gm and words.match(draft.names()) is not None:
        raise Refusal("reveal.use_show")
    else:
        post, leftover = named_post(draft, words)
        Words(leftover).finish()
        if post.audience is None or not isinstance(post.card, RollCard | TableRoll):
            raise Refusal("reveal.not_secret")
        if not draft.member.is_gm and (post.audience.blind or post.author != draft.member.id):
            raise Refusal("access.gm_only")
        id = post.id
    draft.put(Unveiled(id))
    draft.events.append(Revealed(id))


@command("ask", "pedir", "ask", Access.GM)
def ask_for(draft: Draft, words: Words) -> None:
    characters = addressees(draft, words)
    words.take("/")
    secrecy = words.match(SECRECY)
    attempt = replace(read_attempt(draft, words.rest()), asked=True)
    secrecy = stricter(secrecy, attempt.secrecy)
    if attempt.is_plain:
        notation.parse(attempt.pool.notation or "").goal(attempt.difficulty)
    for character in characters:
        asking.ask(draft, character, attempt, secrecy)


def pending_ask(draft: Draft, words: Words) -> Ask:
    """Consume its place among those that wait, which by default is the first."""
    pending = _asks(draft)
    if not pending:
        raise Refusal("ask.none", name=draft.actor.name)
    place = words.number(phrase("ask.which"), 1, len(pending)) if words.peek().isdigit() else 1
    return pending[place - 1]


@command("answer", "responder", "answer", Access.REACTION)
def answer(draft: Draft, words: Words) -> None:
    """`/responder [N] [no | OPTIONS]`, where N counts the pending rolls from the oldest."""
    ask = pending_ask(draft, words)
    if words.take_all("no"):
        _withdraw(draft, ask)
        if ask.secrecy:
            draft.confide(draft.actor, "ask.declined")
        else:
            draft.tell("ask.declined", name=draft.actor)
        return
    if ask.attempt.is_plain:
        words.finish()
    _answer(draft, ask, read_own_options(draft, words, ask.attempt))


@command("retry", "reintentar", "retry", Access.ACTION)
def retry(draft: Draft, words: Words) -> None:
    last = last_rolls.last_roll(draft, (draft.character or draft.member).id)
    if last is None:
        raise Refusal("retry.nothing")
    attempt = second_try(draft, last)
    again = read_own_options(draft, words, attempt)
    post = last_rolls.as_now(draft, last)
    if post.audience and post.recipients:  # a whisper again, and not a secret roll to reveal
        draft.audience, draft.recipients = post.audience, post.recipients
        rolling.make(draft, again)
        draft.audience, draft.recipients = None, ()
    else:
        rolling.make(draft, again, post.audience)


COMMANDS = (roll, plain_sum, private, blind, reveal, ask_for, answer)
