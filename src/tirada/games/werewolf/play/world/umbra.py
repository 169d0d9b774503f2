"""Setting a scene's Gauntlet, and stepping sideways."""

from tirada.games.werewolf.play.attacks import EFFORT
from tirada.games.werewolf.rules import stance, umbra
from tirada.games.werewolf.rules.sheet import require_awake, require_garou
from tirada.language import Refusal, phrase
from tirada.table.cards.attempt import Attempt, Pool
from tirada.table.characters.players import players_here, take_everyone
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.rolls import rolling
from tirada.table.rolls.reading.roll_options import read_own_options
from tirada.table.syntax.words import Words, keywords
from tirada.table.turns import floor

_SIDES = keywords("dentro|in", "fuera|out")


@command("ww.gauntlet", "celosía", "gauntlet", Access.GM)
def gauntlet(draft: Draft, words: Words) -> None:
    rating = words.count(phrase("ww.row.gauntlet"), *umbra.RATINGS)
    draft.put(umbra.Gauntlet(draft.scene.id, rating))
    draft.tell("ww.umbra.gauntlet", rating=rating)


@command("ww.umbra", "umbra", "umbra", Access.ACTION)
def step_sideways(draft: Draft, words: Words) -> None:
    """With `NAMES: dentro | fuera`, the GM puts them there with no roll."""
    is_for_all = take_everyone(draft, words)
    if is_for_all or words.sees(draft.names()):
        floor.require(draft, Access.GM)
        characters = players_here(draft) if is_for_all else draft.several(words)
        words.take(":")
        side = words.choose(_SIDES, "option")
        for character in characters:
            umbra.place(draft, character, side == "dentro")
        return
    character = draft.actor
    require_garou(draft, character)
    require_awake(draft, character)
    if stance.stance_of(draft, character).crossing:
        raise Refusal("ww.umbra.already_crossing", name=character.name)
    stance.use(draft, character, "gnosis")
    attempt = Attempt(
        Pool(("gnosis",)),
        difficulty=umbra.gauntlet(draft),
        options={"action": 1},
        purpose=("umbra",),
    )
    rolling.make(draft, read_own_options(draft, words, attempt, EFFORT))
