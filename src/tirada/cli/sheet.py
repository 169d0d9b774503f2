"""`tirada sheet`."""

from pathlib import Path

from tirada.cli.options import GameName, Json, Lang, language, print_json, read_bytes
from tirada.language import phrase, say
from tirada.library import game_or_file


def sheet(file: Path, game: GameName, as_json: Json = False, lang: Lang = None) -> None:
    """Read a character file and show what was understood."""
    from tirada.formats import sheets  # its libraries would slow every other command's start

    found = sheets.rehearse_alone(game_or_file(game), read_bytes(file), language())
    omissions = [(each.source, say(each.reason, language())) for each in found.omissions]
    if as_json:
        listed = [{"text": source, "reason": reason} for source, reason in omissions]
        print_json({**found.sheet, "name": found.name, "not_understood": listed})
        return
    if found.name:
        print(found.name)
    print(f"{say(phrase('sheet_file.understood'), language())}:")
    for each in found.understood:
        print(f"  {say(each, language())}")
    if omissions:
        print(f"{say(phrase('sheet_file.omitted'), language())}:")
    for source, reason in omissions:
        print(f"  {source} — {reason}")
