"""The end of an episode on one screen: experience, what the game settles, and recovery."""

from tirada.language import phrase
from tirada.table.characters.players import played_characters, players_here
from tirada.table.drafting.view import View
from tirada.table.growth import experience
from tirada.table.model.layout import Block, Blocks, Field, Form, Grid, Group, Text, Tone
from tirada.table.model.records import TABLE, Episode
from tirada.table.panels.characters import powers
from tirada.table.panels.fields import choice_field, folded, names_field, number_field
from tirada.table.system.game import game_of, sheets_of


def episode_end(view: View) -> Blocks:
    if not view.member.is_gm:
        return ()
    number = (view.get(Episode, TABLE) or Episode(TABLE)).number
    blocks: list[Block] = [Text(phrase("episode.current", number=number), Tone.STRONG)]
    blocks += [
        Group("episode-xp", phrase("episode.experience"), _experience(view, number)),
        Group("episode-game", phrase("episode.review"), sheets_of(view).episode_review(view)),
        Group("episode-rest", phrase("episode.recovery"), _rest_forms(view)),
    ]
    blocks = [each for each in blocks if not isinstance(each, Group) or each.blocks]
    return (*blocks, Form("/episode end", (), phrase("episode.end")))


def _experience(view: View, episode: int) -> Blocks:
    players, rows = played_characters(view), []
    for each in players:
        bookings = experience.bookings(view, each)
        earned = sum(it.points for it in bookings if it.episode == episode and it.points > 0)
        rows.append((each.name, str(earned), str(sheets_of(view).experience(view, each))))
    fields = (
        names_field(phrase("turn.who"), players, " {}:", players),
        number_field(phrase("sheet.xp"), " {}", required=True),
        Field(phrase("points.reason"), " # {}"),
    )
    so_far = Grid(tuple(rows), ("", phrase("episode.earned"), phrase("growth.left")))
    return so_far, Form("/xp", fields, phrase("sheet.award")), *powers.requests(view)


def resting(view: View) -> Blocks:
    return tuple(folded("rest.title", each) for each in _rest_forms(view))


def _rest_forms(view: View) -> Blocks:
    if not game_of(view).has_command("rest"):
        return ()
    people = players_here(view)
    party = people + [each for each in view.characters() if each.vehicle and each.owner]
    units = [(phrase(f"rest.{each}"), each) for each in ("days", "hours")]
    fields = (
        names_field(phrase("turn.who"), view.characters(), " {}:", party),
        number_field(phrase("rest.time"), " {}", 1, required=True),
        choice_field(phrase("rest.unit"), " {}", units),
    )
    return (Form("/rest", fields, phrase("rest.submit")),)
