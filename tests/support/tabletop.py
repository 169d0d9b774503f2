"""Tables in memory for tests, and transcripts that check themselves.

In a checked transcript every line must be accepted and every given die used, unless a `#>`
comment under it says otherwise. Texts are matched against the English wording.

    #> refused: no actions left        the line is refused, with this in the reason
    #> offers: 1d20+2 | 1d20 ("+2")    and these are the spellings that the refusal offers
    #> rolls: 15 failure, 14, 9 (3d)   all its rolls: total [outcome] [vs difficulty] [(dice d)]
    #> rolls: none
    #> says: It hits by 12             its posts or its reply hold this
    #> Kerr sees: Someone attacks      the same, for what that member may see
    #> Kerr does not see: Sniper
    #> turn: Raynor                    whose turn it is, or `none`
    #> waits: Kerr defence             what the scene waits for, or `none`
    #> Kerr: drama 9, strength 3       fields or traits of that sheet or task, as in the JSON
"""

import random
import re
from collections import defaultdict

from tirada.dice.source import GivenDice, RandomDice
from tirada.games import GAMES, WITH_A_DEMO, game_named
from tirada.language import Language, say
from tirada.render.data import table_json
from tirada.render.text import blocks_text, post_text
from tirada.table.engine.transcript import MemoryTable, Transcript
from tirada.table.model.records import Character, Role, Turns
from tirada.table.turns import waiting

ENGLISH = Language.ENGLISH
DEMO_GAMES = {game.id: game for game in WITH_A_DEMO}
_ROLL = re.compile(r"(-?\d+)(?: ([a-z]+)\b(?<!vs))?(?: vs (\d+))?(?: \((\d+)d\))?")


def seeded_dice(seed=0):
    return RandomDice(random.Random(seed).randrange)


class Table(MemoryTable):
    """Marta is its GM."""

    def __init__(self, game, *players, seed=0):
        super().__init__(GAMES[game], seeded_dice(seed))
        self.seat("Marta", Role.GM)
        for name in players:
            self.seat(name, Role.PLAYER)

    def attempt(self, name, text, dice=None):
        if dice is not None:
            self.dice = GivenDice(dice)
        return self.play(self.member(name), text)

    def say(self, name, text, dice=None):
        played = self.attempt(name, text, dice)
        assert played.refusal is None, f"{text}: {played.refusal}"
        return played

    def view_of(self, name):
        return self.view(self.member(name))

    def character(self, name):
        return next(each for each in self.state.all(Character).values() if each.name == name)

    def sheet(self, name):
        return table_json(self.view_of("Marta"))["sheets"][name]


def shown(played, reader, language=ENGLISH):
    texts = [post_text(change.post, language) for change in played.seen_by(reader)]
    if reader in (played.member, waiting.TIMEKEEPER):
        texts.append(blocks_text(played.reply, language))
        texts.append(played.refusal.message(language) if played.refusal else "")
    return "\n".join(texts)


def check_transcript(text):
    lines = text.splitlines()
    expected, spoken = defaultdict(list), None
    for number, line in enumerate(lines, 1):
        if line.startswith("<"):
            spoken = number
        elif line.startswith("#>"):
            expected[spoken].append(line[2:].strip())
    assert expected and None not in expected, "a checked transcript has `#>` under its lines"
    transcript = Transcript(text, game_named, seeded_dice())
    for number, played in transcript.play():
        where = f"line {number}: {lines[number - 1]}\n{shown(played, waiting.TIMEKEEPER)}"
        shown(played, waiting.TIMEKEEPER, Language.SPANISH)
        if not any(each.startswith(("refused:", "offers:")) for each in expected[number]):
            assert played.refusal is None, where
        for expectation in expected[number]:
            _check(transcript.table, played, expectation, f"{expectation}\n{where}")
        following = next((each for each in lines[number:] if each.startswith(("<", "@dice"))), "")
        if not following.startswith("<"):
            assert not getattr(transcript.table.dice, "left", ()), f"dice are left over at {where}"


def _check(table, played, expectation, where):
    subject, _, wanted = (part.strip() for part in expectation.partition(":"))
    assert wanted, where
    view = table.view(played.member)
    if subject == "refused":
        assert played.refusal and wanted in played.refusal.message(ENGLISH), where
    elif subject == "offers":
        offered = [each.spelling for each in played.refusal.suggestions(ENGLISH)]
        assert offered == wanted.split(" | "), f"{offered}\n{where}"
    elif subject == "rolls":
        _check_rolls(played.rolls(waiting.TIMEKEEPER), wanted, where)
    elif subject == "says":
        assert wanted in shown(played, waiting.TIMEKEEPER), where
    elif subject.endswith(" does not see"):
        assert wanted not in shown(played, table.member(subject[:-13])), where
    elif subject.endswith(" sees"):
        assert wanted in shown(played, table.member(subject[:-5])), where
    elif subject == "turn":
        turns = view.here(Turns)
        assert (view.need(Character, turns.current).name if turns else "none") == wanted, where
    elif subject == "waits":
        waits = waiting.pending(view)
        found = [
            f"{each.character.name if each.character else 'GM'} {each.reason}" for each in waits
        ]
        assert (", ".join(found) or "none") == wanted, f"{found}\n{where}"
    else:
        data = table_json(table.view(waiting.TIMEKEEPER))
        record = data["sheets"].get(subject) or data["tasks"][subject]
        fields = {
            **record.get("traits", {}),
            **record.get("tracks", {}),
            **record.get("wounds", {}),
            **record,
        }
        for pair in wanted.split(", "):
            key, _, value = pair.partition(" ")
            assert _plain(fields[key]) == value, f"{key} is {fields[key]}\n{where}"


def _check_rolls(rolls, wanted, where):
    listed = [] if wanted == "none" else wanted.split(", ")
    assert len(rolls) == len(listed), where
    for roll, each in zip(rolls, listed, strict=True):
        total, outcome, difficulty, dice = _ROLL.fullmatch(each).groups()
        assert roll.total == int(total), where
        assert outcome is None or (roll.outcome or "none") == outcome, where
        assert difficulty is None or roll.difficulty == int(difficulty), where
        assert dice is None or len(roll.hand) == int(dice), where


def _plain(value):
    if isinstance(value, list):
        return " + ".join(value) or "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def labels(*values):
    """Labels in English, for comparing."""
    return [say(value, ENGLISH) for value in values]
