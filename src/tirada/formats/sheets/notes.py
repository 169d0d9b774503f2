"""Everything in a file that goes to the notes, joined to those that the sheet has."""

from tirada.language import Language, phrase, say
from tirada.table.characters.notes import LONGEST_NOTES
from tirada.table.system.sheet_io import Claim, Omission, as_text, note


def with_notes_as_one(
    findings: list[Claim | Omission], old: str, language: Language
) -> list[Claim | Omission]:
    """Nothing that was written is replaced, and the same file again adds nothing."""
    others: list[Claim | Omission] = []
    text, is_noted = old, False
    for each in findings:
        if not isinstance(each, Claim) or each.command != "notes":
            others.append(each)
            continue
        new = "\n".join(map(str.rstrip, as_text(say(each.value, language)).splitlines()))
        if f"\n{new}\n" in f"\n{old}\n":
            joined = text
        else:
            joined = new if text == old and new.startswith(old) else f"{text}\n{new}"
        if len(joined) > LONGEST_NOTES:
            reason = phrase("notes.too_long", length=len(joined), limit=LONGEST_NOTES)
            others.append(Omission(each.source, reason))
        else:
            text, is_noted = joined, True
    return [*others, note(phrase("notes.title"), text)] if is_noted and text else others
