"""Setting clocks and counters, and rolling on random tables."""

import re

from msgspec.structs import replace

from tirada.dice import notation, rolling
from tirada.language import Refusal, phrase
from tirada.table.cards.counters import Counter, CounterCard, counters_here
from tirada.table.cards.random_tables import RandomTable, TableRoll
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.layout import Text
from tirada.table.model.posts import GM_ONLY, Audience
from tirada.table.model.records import TABLE, Campaign, Scene
from tirada.table.notebook.table_rows import read_table
from tirada.table.panels.story import counters as panel
from tirada.table.syntax import inline
from tirada.table.syntax.naming import Intent, read_intent, require_no_secrecy
from tirada.table.syntax.words import Vocabulary, Words, is_quoted, keywords, valid_name, within
from tirada.table.turns import floor

MOST_COUNTERS = 50
MOST_SEGMENTS = 100
LARGEST_COUNT = 999_999_999
MOST_TABLES = 100

_HIDDEN, _SHOWN = (
    "hidden|oculto|oculta|ocultar|hide",
    "shown|visible|abierto|abierta|mostrar|show|open",
)
_REMOVE = "remove|quitar|fin|end"
_FLAGS = keywords(_HIDDEN, _SHOWN, _REMOVE)
_LAST_FLAG = f"(?:{_HIDDEN}|{_SHOWN}|{_REMOVE})?$"
# What follows a new name that has no colon after it.
_SETTING = re.compile(
    rf"\s(?:(?:de |of )?[-+−=]? ?\d+(?:(?: ?/ ?|[.,])\d+)?[ ,]*)?{_LAST_FLAG}", re.IGNORECASE
)
_THOUSANDS = re.compile(
    rf"(?<![\w.,])[1-9]\d{{0,2}}(?:[.,]\d{{3}}){{1,3}}(?=[ ,]*{_LAST_FLAG})", re.IGNORECASE
)


@command("clock", "reloj", "clock", Access.GM)
def clock(draft: Draft, words: Words) -> None:
    """`NAME[:] [SEGMENTS | ±N | =N | N/SEGMENTS] [oculto | visible | quitar]`."""
    _set(draft, words, is_clock=True)


@command("counter", "contador", "counter", Access.GM)
def counter(draft: Draft, words: Words) -> None:
    _set(draft, words, is_clock=False)


def _set(draft: Draft, words: Words, is_clock: bool) -> None:
    if _THOUSANDS.search(words.text):
        words = Words(_THOUSANDS.sub(lambda it: re.sub("[.,]", "", it[0]), words.rest()))
    intent, name = read_intent(words), ""
    is_hiding = is_quoted(words.peek(1)) and words.take(_HIDDEN)
    known = Vocabulary((each.name, each) for each in counters_here(draft))
    start, old = words.at, words.match(known)
    if old is None or not _ends_the_name(words):
        words.at = start
        name, words = _new_name(words, known)
        old = known.get(name)
    intent.check(old.name if old else name, old is not None)
    words.take(":")
    if old:
        new = _moved(draft.need(Counter, old.id), words)
    elif words.is_at_change or words.sees(keywords(_REMOVE)):
        raise Words(name).unknown(known, "counter")
    else:
        new = _begun(draft, name, words, is_clock)
    words.take(",")
    flag = ("hidden" if is_hiding else None) if words.done else words.choose(_FLAGS, "option")
    words.finish()
    if flag == "remove":
        draft.drop(Counter, new.id)
        draft.reply.append(Text(phrase("counter.removed", name=new.name)))
    else:
        _show(draft, old, draft.put(replace(new, hidden=flag == "hidden") if flag else new))


def _ends_the_name(words: Words) -> bool:
    """Or a known name is only the start of a new one. In "Oro -5 por la cena", it is not."""
    if words.peek() == ":" or (words.is_at_change and words.text[words.position - 1] == " "):
        return True
    return bool(_SETTING.fullmatch(f" {words.text[words.position :]}"))


def _new_name(words: Words, known: Vocabulary[Counter]) -> tuple[str, Words]:
    rest = words.rest()
    end = None if ":" in rest else _SETTING.search(rest[:200])
    named = Words(rest[: end.start()] if end else rest)
    require_no_secrecy(named, ":", known)
    return valid_name(named.until(":"), forbidden=""), Words(end[0]) if end else named


def _begun(draft: Draft, name: str, words: Words, is_clock: bool) -> Counter:
    if len(draft.all(Counter)) >= MOST_COUNTERS:
        raise Refusal("sheet.too_many", limit=MOST_COUNTERS)
    blank = Counter(
        draft.sources.new_id(), name, home=draft.scene.id if draft.scene.hidden else None
    )
    if is_clock and words.peek(1) != "/":
        words.take("de|of")
        return replace(blank, size=words.count(phrase("counter.segments"), 1, MOST_SEGMENTS))
    return _moved(blank, words)


def _moved(old: Counter, words: Words) -> Counter:
    label, segments = phrase("counter.value"), phrase("counter.segments")
    lowest, highest = (0, old.size) if old.size else (-LARGEST_COUNT, LARGEST_COUNT)
    if words.is_at_change:
        return replace(old, value=min(max(old.value + (words.integer() or 0), lowest), highest))
    if words.peek(1) == "/":
        value = words.count(label, 0, MOST_SEGMENTS)
        words.take("/")
        size = words.count(segments, 1, MOST_SEGMENTS)
        return replace(old, value=within(label, value, 0, size), size=size)
    if old.size and (number := words.peek()).isdigit():
        refusal = Refusal("counter.which", name=old.name, number=number)
        raise refusal.offering(number, f"+{number}", f"={number}", f"{old.value}/{number}")
    if words.take("=") or words.peek().isdigit():
        return replace(old, value=words.number(label, lowest, highest))
    return old


def _show(draft: Draft, old: Counter | None, new: Counter) -> None:
    """One that the whole table sees moves in the open, even from a hidden scene."""
    change = new.value - old.value if old and old.hidden == new.hidden else 0
    here = draft.scene
    if here.hidden and not (new.home or new.hidden):
        draft.scene = draft.need(Scene, draft.need(Campaign, TABLE).scene)
    card = CounterCard(new.name, new.value, new.size, change)
    draft.post(card, audience=GM_ONLY if new.hidden else None)
    draft.scene = here


@command("random_table", "tabla", "table", Access.FREE, undoable=False, prose=True, whispered=True)
def random_table(draft: Draft, words: Words) -> None:
    """`NAME [secreta | pública]` rolls, and `[abierta | oculta] NAME: ROWS` writes one."""
    known = Vocabulary((each.name, each) for each in draft.known.all(RandomTable).values())
    if words.done:
        draft.reply += panel.random_tables(draft.known) or [Text(phrase("random_table.none"))]
    elif any(token.folded == ":" for token in words.tokens):
        _write(draft, words, known)
    else:
        _roll(draft, words.choose(known, "random_table"), words)


def _write(draft: Draft, words: Words, known: Vocabulary[RandomTable]) -> None:
    if not draft.member.is_gm:
        raise Refusal("access.gm_only")
    is_name = words.peek(1) == ":" or words.sees(known)
    flag = None if is_name else words.match(keywords(_HIDDEN, _SHOWN))
    intent, name = read_intent(words), valid_name(words.until(":"), forbidden="")
    words.expect(":")
    old = known.get(name)
    if words.take_all(_REMOVE):
        Intent.CHANGE.check(name, old is not None)
        draft.drop(RandomTable, old.id if old else "")
        draft.reply.append(Text(phrase("counter.removed", name=name)))
        return
    intent.check(name, old is not None)
    if old is None and len(known.names) >= MOST_TABLES:
        raise Refusal("sheet.too_many", limit=MOST_TABLES)
    is_open = flag == "shown" if flag else bool(old and old.open)
    id = old.id if old else draft.sources.new_id()
    table = draft.put(RandomTable(id, name, *read_table(words.rest()), is_open))
    said = phrase("random_table.saved", name=name, count=len(table.rows), dice=table.dice)
    draft.reply.append(Text(said))


def _roll(draft: Draft, table: RandomTable, words: Words) -> None:
    """On a table that players cannot read, the roll is the GM's secret unless they say."""
    floor.require(draft, Access.ACTION)
    added = words.modifier(phrase("attempt.modifier"), 1_000) if words.is_at_change else 0
    how = words.match(keywords("secret|secreta|oculta|private", "public|pública|abierta|open"))
    words.finish()
    roll = rolling.roll(
        notation.parse(f"{table.dice}{added:+}" if added else table.dice), draft.dice
    )
    result = inline.with_rolls(
        table.row_for(roll.total).text,
        lambda _, dice: str(rolling.roll(notation.parse(dice), draft.dice).total),
    )
    is_secret = how == "secret" or not (how or table.open or draft.audience)
    own = GM_ONLY if draft.member.is_gm else Audience((draft.member.id,))
    draft.post(TableRoll(table.name, roll, result), audience=own if is_secret else None)
    draft.undoable = True


COMMANDS = (clock, counter, random_table)
