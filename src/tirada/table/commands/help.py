"""Help, straight from the commands' declarations."""

from tirada.language import phrase
from tirada.table.drafting.command import Access, Command, command
from tirada.table.drafting.draft import Draft
from tirada.table.model.layout import Button, Buttons, Grid, Group, Text, Tone
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.system.game import game_of


@command("help", "ayuda", "help", Access.ANYONE, undoable=False)
def show_help(draft: Draft, words: Words) -> None:
    words.take("/")
    if not words.done:
        names = (
            (name, each) for each in game_of(draft).commands for name in each.spanish + each.english
        )
        draft.reply.append(_page(words.choose(Vocabulary(names), "command")))
        return
    usable = [each for each in game_of(draft).commands if each.is_for(draft.member)]
    draft.reply.append(Text(phrase("help.intro")))
    for key, for_gm in (("help.everyone", False), ("help.gm", True)):
        listed = [each for each in usable if (each.access is Access.GM) == for_gm]
        if rows := tuple((each.text("usage"), each.text("about")) for each in listed):
            draft.reply.append(Group(key, phrase(key), (Grid(rows),)))
    if draft.member.is_gm:
        draft.reply.append(Text(phrase("help.dashes")))


def _page(each: Command) -> Group:
    names = tuple(f"/{name}" for name in dict.fromkeys(each.spanish + each.english))
    example = Button(each.text("example"), each.text("example"), draft=True)
    blocks = (
        Text(each.text("about")),
        Buttons((example,), phrase("help.example")),
        Text(phrase("help.names", names=names), Tone.QUIET),
    )
    return Group("help", each.text("usage"), blocks)


COMMANDS = (show_help,)
