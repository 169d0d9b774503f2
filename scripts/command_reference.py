"""Prints docs/commands.md from the commands' declarations. A test holds the two together."""

from collections.abc import Iterable

from tirada.games import GAMES
from tirada.games.defined import BUNDLED
from tirada.language import Language, say
from tirada.table.drafting.command import Access, Command

INTRO = """\
# Chat commands

`uv run scripts/command_reference.py > docs/commands.md` writes this page from the commands'
declarations, which `/ayuda` and autocomplete read too.

Both languages' names always work, for commands and for options. Letter case, accents and extra
spaces never matter. Where names overlap the longest wins, and quotes settle any doubt.
A refused command changes nothing, spends nothing and rolls nothing.

| Who | Means |
|---|---|
| Anyone | Spectators too, whoever has the floor |
| Players | Whoever has the floor, though what speaks or rolls still waits for it |
| Reaction | Out of turn too (ordinary rolls aside), but not while someone else has the floor |
| In turn | With the floor, and in one's turn |
| GM | Only a GM, who can also give any other command as any character |
"""
WHO = {
    Access.ANYONE: "Anyone",
    Access.FREE: "Players",
    Access.REACTION: "Reaction",
    Access.ACTION: "In turn",
    Access.GM: "GM",
}


def section(title: str, commands: Iterable[Command]) -> str:
    rows = [f"## {title}", "", "| Spanish | English | Who | Does |", "|---|---|---|---|"]
    for command in commands:
        names = {Language.SPANISH: command.spanish, Language.ENGLISH: command.english}
        usages = [
            f"`{say(command.text('usage'), language)}`" + "".join(f", `/{n}`" for n in known[1:])
            for language, known in names.items()
        ]
        cells = [*usages, WHO[command.access], say(command.text("about"), Language.ENGLISH)]
        rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(rows) + "\n"


def page() -> str:
    ruled = [game for game in GAMES.values() if game.combat]
    common = GAMES["generic"].commands
    shared = [
        c for c in ruled[0].commands if c not in common and all(c in g.commands for g in ruled)
    ]
    sections = [section("Every table", common), section("Games with combat", shared)]
    for game in ruled:
        own = (each for each in game.commands if each not in (*common, *shared))
        sections.append(section(say(game.name, Language.ENGLISH), own))
    of_files = (each for key in BUNDLED for each in GAMES[key].commands if each not in common)
    distinct = {each.key: each for each in of_files}.values()
    sections.append(section("Games from a file, where the file has what they act on", distinct))
    return "\n".join([INTRO, *sections])


if __name__ == "__main__":
    print(page(), end="")
