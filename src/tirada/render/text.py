"""Rolls, blocks and posts as plain text, for terminals, bots and screen readers."""

from collections.abc import Iterable, Iterator

from tirada.dice.result import Kind, Mark, Part, Roll
from tirada.language import Label, Language, Phrase, phrase, say
from tirada.table.model import layout
from tirada.table.model.layout import Block
from tirada.table.model.posts import Notice, Picture, Post, Prose, Voice
from tirada.table.rolls.odds_layout import percent

_BAR_WIDTH = 40
_TOTALS = {Kind.STORYTELLER: "plain.successes", Kind.COUNT: "plain.count"}
_MARKED = {Mark.COUNTED: "[{}]", Mark.IDLE: "{}", Mark.DROPPED: "~{}~", Mark.AGAINST: "!{}"}


def arithmetic(roll: Roll, language: Language) -> str:
    """How the dice came to the total, in one line. Empty when that is not for this reader."""
    if len(roll.parts) == 1:
        # With nothing added, a plain sum has no more to say, but a hand still names its reading.
        return "" if roll.kind is Kind.SUM else _sum(roll.parts, language)
    if roll.parts:
        return f"{_sum(roll.parts, language)} = {_signed(roll.total)}"
    if roll.formula is None:
        return ""
    working = str(roll.total)
    if roll.working and roll.working != working:
        working = f"{roll.working} = {_signed(roll.total)}"
    return say(phrase("plain.formula", formula=roll.formula, working=working), language)


def pool_arithmetic(roll: Roll, language: Language) -> str:
    """How the number of dice came about, when there is more to it than one number."""
    if len(roll.pool) < 2:
        return ""
    count = max(0, sum([part.value for part in roll.pool]))
    if roll.comparison == "<=":  # they make up its target
        return f"{_sum(roll.pool, language)} = {count}"
    return say(phrase("plain.pool", terms=_sum(roll.pool, language), count=count), language)


def verdict(roll: Roll) -> Phrase:
    """The total, against what, and the outcome."""
    kind, total, difficulty, degree = roll.kind, roll.total, roll.target, roll.degree
    text = phrase(_TOTALS.get(kind, "plain.total"), total=total)
    if difficulty is not None:
        text = phrase("plain.against", total=text, difficulty=difficulty)
    if (ending := result_name(roll)) is None:
        return text
    if degree:
        ending = phrase("plain.degree", outcome=ending, degree=degree)
    return phrase("plain.outcome", total=text, outcome=ending)


def result_name(roll: Roll) -> Label | None:
    if roll.band:
        return roll.band.name
    return phrase(f"outcome.{roll.outcome}") if roll.outcome else None


def roll_in_words(roll: Roll, judged: Label) -> Label:
    """The dice read out: every face, those that counted, and then the verdict."""
    faces, counted = [], []
    for die in roll.hand:
        faces.append(face := str(die.face))
        if die.mark is Mark.COUNTED:
            counted.append(face)
    if 0 < len(counted) < len(faces):
        judged = phrase("plain.counted", faces=tuple(counted), rest=judged)
    return phrase("plain.dice", faces=", ".join(faces), rest=judged) if faces else judged


def blocks_text(blocks: Iterable[Block], language: Language) -> str:
    """Buttons and forms are left out: they only send commands that can be typed."""
    return "\n".join(line for block in blocks for line in _lines(block, language))


def post_text(post: Post, language: Language, updated: bool = False) -> str:
    """One post, as it came out of the gate."""
    card = post.card
    notes = [say(note, language) for note in _notes(post, updated)]
    name = say(post.speaker.label, language) if post.speaker else post.author_name
    aside = f" ({', '.join(notes)})" if notes else ""
    if isinstance(card, Prose):
        if card.voice is Voice.ACTION:
            return f"* {name}{aside} {card.text}"
        if card.voice is Voice.NARRATION:
            name = say(phrase("plain.narrator", name=name), language)
        return f"{name}{aside}: {card.text}"
    if isinstance(card, Picture):
        return f"{name}{aside}: {say(phrase('plain.picture', caption=card.caption), language)}"
    if isinstance(card, Notice):
        rule = "==" if card.heading else "--"
        return f"{rule} {say(card.phrase, language)}{aside}"
    body = blocks_text(card.layout(), language).replace("\n", "\n  ")
    return f"{name}{aside}:\n  {body}" if name else f"--{aside} {body}"


def _notes(post: Post, updated: bool) -> Iterator[Phrase]:
    if isinstance(post.card, Prose) and post.card.voice is Voice.OFF_TOPIC:
        yield phrase("plain.off_topic")
    if post.reply_to:
        yield phrase("plain.reply")
    yield from secret_or_struck(post)
    if not post.struck and (post.revealed or updated):
        yield phrase("plain.revealed" if post.revealed else "plain.updated")


def secret_or_struck(post: Post) -> Iterator[Phrase]:
    """The notes that transcripts and chronicles both put on a post."""
    if post.recipients:
        yield phrase("plain.whisper", names=post.recipients)
    elif post.audience:
        yield phrase("plain.secret")
    if post.struck:
        yield phrase("plain.struck")


def _sum(parts: tuple[Part, ...], language: Language) -> str:
    text = f"{say(parts[0].label, language)} {_signed(parts[0].value)}"
    for part in parts[1:]:
        text += f" {'−' if part.value < 0 else '+'} {say(part.label, language)} {abs(part.value)}"
    return text


def _signed(number: int) -> str:
    return str(number).replace("-", "−")


def _lines(block: Block, language: Language) -> Iterator[str]:
    def word(label: Label | None) -> str:
        return say(label or "", language)

    match block:
        case layout.Text():
            yield word(block.text)
        case layout.Tags():
            yield " ".join(f"<{word(tag.text)}>" for tag in block.tags)
        case layout.Throw():
            yield from _throw(block, language)
        case layout.Meter():
            yield f"{word(block.label)}: {word(block.note) or f'{block.value}/{block.maximum}'}"
        case layout.Dots(is_number=True):
            yield f"{word(block.label)} {block.value} {word(block.note)}".rstrip()
        case layout.Dots():
            dots = "●" * block.value + "○" * (block.maximum - block.value)
            yield f"{word(block.label)} {dots} {block.value} {word(block.note)}".rstrip()
        case layout.Track():
            boxes = " ".join(f"[{' /X*'[box.fill]}] {word(box.label)}" for box in block.boxes)
            yield f"{word(block.label)}: {boxes}"
        case layout.Grid():
            yield from _grid(
                [[word(cell) for cell in row] for row in (block.header, *block.rows) if row]
            )
        case layout.Chart():
            yield from _chart(block, language)
        case layout.Group():
            inner = [line for each in block.blocks for line in _lines(each, language)]
            if inner or block.note or not block.folded:
                note = f" ({word(block.note)})" if block.note else ""
                yield f"{'> ' if block.current else ''}{word(block.title)}{note}"
                yield from (f"  {line}" for line in inner)
        case layout.Buttons():
            yield from (word(each.command) for each in block.buttons if each.draft)


def _throw(throw: layout.Throw, language: Language) -> Iterator[str]:
    roll = throw.roll
    title = " ".join(
        filter(None, (say(throw.caption or "", language), roll.label and f"({roll.label})"))
    )
    faces = " ".join(_MARKED[die.mark].format(die.face) for die in roll.hand)
    steps = [pool_arithmetic(roll, language), faces, arithmetic(roll, language)]
    if roll.outcome or roll.difficulty is not None or roll.kind is Kind.COUNT or not steps[-1]:
        steps.append(say(verdict(roll), language))
    yield (f"{title}: " if title else "") + "  ".join(filter(None, steps))


def _grid(rows: list[list[str]]) -> Iterator[str]:
    widths = [min(max(map(len, column)), 44) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def _chart(chart: layout.Chart, language: Language) -> Iterator[str]:
    yield say(chart.label, language)
    tallest = max(bar.chance for bar in chart.bars) or 1
    width = max(len(bar.label) for bar in chart.bars)
    first = next((bar for bar in chart.bars if bar.marked), None)
    for bar in chart.bars:
        if bar is first and chart.threshold:
            yield f"{'':{width}} ── {say(chart.threshold, language)} ──"
        filled = ("█" if bar.marked or not chart.threshold else "░") * round(
            _BAR_WIDTH * bar.chance / tallest
        )
        yield f"{bar.label:>{width}} {filled} {say(percent(bar.chance), language)}"
