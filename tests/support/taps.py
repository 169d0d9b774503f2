"""Every line that a member could send by tapping, and everything that their panels say."""

from tirada.language import Language, say
from tirada.render.text import blocks_text
from tirada.table.model.layout import Buttons, Form, Group, Input
from tirada.table.panels import builder, gm, rules, status
from tirada.table.panels.characters import episode, sheets
from tirada.table.panels.fights import order


def panels(view):
    """All the blocks that the page can show this member."""
    blocks = [*status.status(view).prompt, *order.tracker(view), *order.task_bars(view)]
    for offered in status.offers(view).values():
        blocks += offered
    for listed in sheets.roster(view):
        blocks += sheets.sheet(view, listed.who.id) + builder.builder(view, listed.who.id)
    return [*blocks, *gm.desk(view), *episode.episode_end(view), *rules.house_rules(view)]


def flatten(blocks):
    for block in blocks:
        yield block
        if isinstance(block, Group):
            yield from flatten(block.blocks)


def taps(blocks, random, language=Language.ENGLISH):
    for block in flatten(blocks):
        if isinstance(block, Buttons):
            yield from (say(button.command, language) for button in block.buttons)
        elif isinstance(block, Form):
            yield block.command + "".join(
                _filled(field, random, language) for field in block.fields
            )


def _filled(field, random, language):
    values = [say(choice.value, language) for choice in field.choices]
    value = field.value
    if field.input is Input.CHOICE:
        value = random.choice(values) if random.random() < 0.3 else value or values[0]
    elif field.input is Input.SEVERAL:
        value = value or ", ".join(random.sample(values, min(1, len(values))))
    elif field.input is Input.TOGGLE:
        value = value or ("on" if random.random() < 0.1 else "")
    elif field.required and not value:
        value = {Input.NUMBER: "2", Input.TEXT: f"Nombre {random.randrange(999)}"}.get(
            field.input, "Fuerza"
        )
    return given_by(field, value)


def given_by(field, value):
    """As the page's forms.js has it."""
    if '"{}"' in field.pattern:
        value = value.replace('"', '""')
    return field.pattern.replace("{}", value) if value else field.empty


def in_words(blocks):
    """Every label of every block, in both languages, buttons and fields too."""
    found = []
    for language in Language:
        found.append(blocks_text(blocks, language))
        for block in flatten(blocks):
            labels = []
            if isinstance(block, Buttons):
                labels = [block.label or "", *(each.label for each in block.buttons)]
            elif isinstance(block, Form):
                labels = [block.submit, *(field.label for field in block.fields)]
                labels += [choice.label for field in block.fields for choice in field.choices]
            elif isinstance(block, Group):
                labels = [block.title]
            found += [say(label, language) for label in labels]
    return "\n".join(found)
