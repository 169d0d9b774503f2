"""A roll as HTML. A screen reader gets the dice and the verdict as one sentence instead."""

from markupsafe import Markup

from tirada.dice.result import Kind, Roll
from tirada.language import Language, phrase, say
from tirada.render import text
from tirada.render.drawings import hand_html, icon
from tirada.render.markup import NOTHING, fill
from tirada.table.model.layout import Throw


def throw_html(throw: Throw, language: Language) -> Markup:
    roll = throw.roll
    judged = say(text.verdict(roll), language)
    return fill(
        '<div class="throw {}{}"><p class="what">{}{}{}</p><p class="unseen">{}</p>{}{}{}</div>',
        roll.outcome or "unjudged",
        " minor" if throw.minor else NOTHING,
        _caption(say(throw.caption, language)) if throw.caption else NOTHING,
        fill("<i>{}</i> ", roll.label) if roll.label else NOTHING,
        NOTHING if throw.minor or roll.rules or roll.band else _reading(roll.kind, language),
        say(text.roll_in_words(roll, judged), language),
        _dice(roll, language),
        _verdict(roll, language),
        _working(roll, language),
    )


def _caption(caption: str) -> Markup:
    return fill("<b>{}</b> ", caption)


def _reading(kind: Kind, language: Language) -> Markup:
    return fill('<span class="reading">{}</span>', say(phrase("block.reading." + kind), language))


def _dice(roll: Roll, language: Language) -> Markup:
    if roll.veiled:
        words = say(phrase("block.veiled"), language)
        return fill('<p class="veiled">{} {}</p>', icon("veil"), words)
    if roll.hand:
        return fill('<div class="hand" aria-hidden="true">{}</div>', hand_html(roll.hand))
    return NOTHING


def _verdict(roll: Roll, language: Language) -> Markup:
    notes = NOTHING
    if name := text.result_name(roll):
        notes += fill('<span class="outcome">{}</span>', say(name, language))
    if roll.degree:
        notes += fill("<small>{}</small>", say(roll.degree, language))
    if roll.target is not None:
        against = phrase("block.difficulty", difficulty=roll.target)
        notes += fill("<small>{}</small>", say(against, language))
    return fill(
        '<p class="verdict" aria-hidden="true"><b class="total">{}</b> {}</p>',
        str(roll.total).replace("-", "−"),
        notes,
    )


def _working(roll: Roll, language: Language) -> Markup:
    pool, working = text.pool_arithmetic(roll, language), text.arithmetic(roll, language)
    if pool:
        return fill('<p class="working"><span>{}</span> <span>{}</span></p>', pool, working)
    return fill('<p class="working"><span>{}</span></p>', working) if working else NOTHING
