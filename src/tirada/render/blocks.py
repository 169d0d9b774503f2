"""The blocks of `table/layout.py` as HTML.

Those that come with every roll are drawn in Python, in a fraction of a macro's time. The rest are
macros in `templates/`. `data-key` tells the page which element is which in an update.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, TypeAlias

from markupsafe import Markup

from tirada.language import Language, say
from tirada.render.markup import NOTHING, fill, joined
from tirada.render.templating import new_environment
from tirada.render.throw import throw_html
from tirada.table.model import layout
from tirada.table.model.layout import Block, Tone

_Draw: TypeAlias = Callable[[Any, Language], Markup]

_LONGEST_BRIEF_CELL = 60

_templates = cache(new_environment)


def blocks_html(blocks: Iterable[Block], language: Language) -> Markup:
    return joined([_DRAWN_BY[type(block)](block, language) for block in blocks])


def _text(block: layout.Text, language: Language) -> Markup:
    return fill('<p class="text {}">{}</p>', block.tone, say(block.text, language))


def _tags(block: layout.Tags, language: Language) -> Markup:
    tags = [_tag(say(tag.text, language), tag.tone) for tag in block.tags]
    return fill('<p class="tags">{}</p>', joined(tags, " "))


def _tag(text: str, tone: Tone) -> Markup:
    return fill('<span class="tag {}">{}</span>', tone, text)


def _buttons(block: layout.Buttons, language: Language) -> Markup:
    buttons = [
        _button(
            say(it.label, language),
            say(it.command, language),
            it.tone,
            it.draft,
            it.pressed,
            say(it.warning or "", language),
        )
        for it in block.buttons
    ]
    if not block.label:
        return fill('<div class="buttons">{}</div>', joined(buttons, " "))
    label = say(block.label, language)
    return fill(
        '<div class="buttons" role="group" aria-label="{}">'
        '<span class="caption" aria-hidden="true">{}</span> {}</div>',
        label,
        label,
        joined(buttons, " "),
    )


def _button(
    label: str, command: str, tone: Tone, draft: bool, pressed: bool | None, warning: str
) -> Markup:
    return fill(
        '<button type="button" class="{}" data-{}="{}"{}{}>{}</button>',
        tone,
        "draft" if draft else "command",
        command,
        NOTHING if pressed is None else fill(' aria-pressed="{}"', "true" if pressed else "false"),
        fill(' data-warning="{}"', warning) if warning else NOTHING,
        label,
    )


def _group(block: layout.Group, language: Language) -> Markup:
    current = " current" if block.current else ""
    note = fill(' <span class="note">{}</span>', say(block.note, language)) if block.note else ""
    step = fill(' aria-current="step"') if block.current else ""
    heading = fill('<span class="name">{}</span>{}', say(block.title, language), note)
    if not block.blocks:
        return fill(
            '<div class="group{}" data-key="{}"><p class="summary"{}>{}</p></div>',
            current,
            block.key,
            step,
            heading,
        )
    return fill(
        '<details class="group{}" data-key="{}" {}>'
        '<summary{}>{}</summary><div class="blocks">{}</div></details>',
        current,
        block.key,
        "data-folded" if block.folded else "open",
        step,
        heading,
        blocks_html(block.blocks, language),
    )


def _grid(block: layout.Grid, language: Language) -> Markup:
    rows = [[say(cell, language) for cell in row] for row in block.rows]
    is_wordy = not block.header and any(len(row[-1]) > _LONGEST_BRIEF_CELL for row in rows)
    columns = [
        fill('<th scope="col">{}</th>', say(cell, language)) if cell else fill("<td></td>")
        for cell in block.header
    ]
    return fill(
        '<table class="grid{}">{}<tbody>{}</tbody></table>',
        " wordy" if is_wordy else "",
        fill("<thead><tr>{}</tr></thead>", joined(columns)) if columns else "",
        joined([_row(*row) for row in rows]),
    )


def _row(name: str, *cells: str) -> Markup:
    others = joined([fill("<td>{}</td>", cell) for cell in cells])
    return fill('<tr><th scope="row">{}</th>{}</tr>', name, others)


def _macro(template: str, name: str) -> _Draw:
    @cache
    def loaded(language: Language) -> Any:
        return getattr(_templates(language).get_template(template).module, name)

    return lambda block, language: loaded(language)(block)


_DRAWN_BY: dict[type[Block], _Draw] = {
    layout.Throw: throw_html,
    layout.Text: _text,
    layout.Tags: _tags,
    layout.Buttons: _buttons,
    layout.Group: _group,
    layout.Grid: _grid,
    layout.Dots: _macro("blocks.html", "dots"),
    layout.Meter: _macro("blocks.html", "meter"),
    layout.Track: _macro("blocks.html", "track"),
    layout.Form: _macro("form.html", "form"),
    layout.Chart: _macro("chart.html", "chart"),
}
