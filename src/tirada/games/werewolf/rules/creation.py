"""Making a Garou: its budgets, and the values that it starts with."""

from collections.abc import Mapping

from tirada.games.werewolf.rules.traits import (
    ABILITY_GROUPS,
    ATTRIBUTE_GROUPS,
    AUSPICE_MOONS,
    BACKGROUNDS,
    BREED_FORMS,
    HIGHEST_POOL,
    NAMES,
    POOLS,
    RENOWN,
    terms,
)
from tirada.language import Label, phrase
from tirada.table.cards.growth import Creation
from tirada.table.characters.skills import Skill
from tirada.table.drafting.view import View
from tirada.table.system.growth import Option, Rating, Section, Step, rating

TRIBES = (
    *("black_furies", "bone_gnawers", "children_of_gaia", "fianna", "get_of_fenris"),
    *("glass_walkers", "red_talons", "shadow_lords", "silent_striders", "silver_fangs"),
    *("stargazers", "uktena", "wendigo"),
)
_PRIORITIES = ("primary", "secondary", "tertiary")


def tribe_of(name: str) -> str | None:
    return terms("tribe", TRIBES).get(name)


def steps(view: View, creation: Creation) -> tuple[Step, ...]:
    budgets, prices = view.numbers("budgets"), view.numbers("free_prices")

    def step(key: str, *sections: Section, **figures: int) -> Step:
        about = phrase(f"ww.creation.{key}_about", **figures)
        return Step(phrase(f"ww.creation.{key}"), about, sections)

    abilities = {**ABILITY_GROUPS, "skills": (*ABILITY_GROUPS["skills"], *view.all(Skill))}
    return (
        step("identity", _identity()),
        step(
            "attributes",
            *_prioritised(view, creation, ATTRIBUTE_GROUPS, "attribute"),
            **view.numbers("attribute_points"),
            price=prices["attribute"],
        ),
        step(
            "abilities",
            *_prioritised(view, creation, abilities, "ability"),
            **view.numbers("ability_points"),
            price=prices["ability"],
            cap=budgets["ability_cap"],
        ),
        step(
            "advantages",
            _backgrounds(view, creation),
            _gifts(view, creation),
            _renown(view, creation),
            background=prices["background"],
            gift=prices["gift"],
        ),
        step(
            "finishing",
            _pools(view, creation),
            _merits(creation),
            **{pool: prices[pool] for pool in POOLS},
        ),
    )


def _identity() -> Section:
    def option(key: str, choices: tuple[str, ...]) -> Option:
        named: dict[str, Label] = {each: phrase(f"ww.{key}.{each}") for each in choices}
        return Option(key, phrase(f"ww.trait.{key}"), named, is_text=key == "tribe")

    choices = {"breed": tuple(BREED_FORMS), "auspice": tuple(AUSPICE_MOONS), "tribe": TRIBES}
    options = tuple(option(key, each) for key, each in choices.items())
    return Section("identity", phrase("ww.creation.origins"), options=options)


def _ratings(
    view: View, creation: Creation, keys: tuple[str, ...], lowest: int
) -> tuple[Rating, ...]:
    highest = view.number("limits", "trait")
    return tuple(rating(creation, key, NAMES.label(view, key), lowest, highest) for key in keys)


def _prioritised(
    view: View, creation: Creation, groups: Mapping[str, tuple[str, ...]], kind: str
) -> list[Section]:
    """The group that spends most gets the largest budget, which is always the cheapest way."""
    is_ability = kind == "ability"
    cap = view.number("budgets", "ability_cap") if is_ability else view.number("limits", "trait")
    ratings = {
        name: _ratings(view, creation, keys, int(not is_ability)) for name, keys in groups.items()
    }
    within = {
        name: sum(min(each.value, cap) - each.lowest for each in listed)
        for name, listed in ratings.items()
    }
    budgets = sorted((view.number(f"{kind}_points", each) for each in _PRIORITIES), reverse=True)
    points = dict(zip(sorted(groups, key=lambda name: -within[name]), budgets, strict=True))
    sections = []
    for name, listed in ratings.items():
        covered = min(within[name], points[name])
        free = (sum(each.bought for each in listed) - covered) * view.number("free_prices", kind)
        title = phrase(f"ww.sheet.{name}")
        sections.append(Section(name, title, listed, left=points[name] - covered, free=free))
    return sections


def _backgrounds(view: View, creation: Creation) -> Section:
    ratings = _ratings(view, creation, BACKGROUNDS, 0)
    left = view.number("budgets", "backgrounds") - sum(each.value for each in ratings)
    free = max(0, -left) * view.number("free_prices", "background")
    title = phrase("ww.sheet.backgrounds")
    return Section("backgrounds", title, ratings, left=max(0, left), free=free)


def _gifts(view: View, creation: Creation) -> Section:
    gifts = [each for each in creation.powers if each.kind == "gift"]
    left, highest = view.number("budgets", "gifts") - len(gifts), view.number("budgets", "gift_cap")
    faults = tuple(
        phrase("ww.creation.high_gift", gift=each.name, level=highest)
        for each in gifts
        if each.level > highest
    )
    free = max(0, -left) * view.number("free_prices", "gift")
    title = phrase("ww.row.gifts")
    return Section("gifts", title, kinds=("gift",), left=max(0, left), free=free, faults=faults)


def _start(view: View, table: str, row: str | None) -> int:
    return view.number(f"starting_{table}", row) if row else 0


def _renown(view: View, creation: Creation) -> Section:
    points, auspice = view.number("budgets", "renown"), creation.options.get("auspice")
    highest = min(HIGHEST_POOL, max(points, view.number("limits", "trait")))
    ratings = tuple(
        rating(creation, key, NAMES.label(view, key), 0, highest, _start(view, key, auspice))
        for key in RENOWN
    )
    left = points - sum(each.value for each in ratings)
    faults = (phrase("ww.creation.much_renown", points=points),) if left < 0 else ()
    return Section("renown", phrase("ww.row.renown"), ratings, left=max(0, left), faults=faults)


def _pools(view: View, creation: Creation) -> Section:
    chosen = creation.options
    rows = chosen.get("auspice"), chosen.get("breed"), tribe_of(chosen.get("tribe", "")) or "other"
    ratings = tuple(
        rating(creation, pool, NAMES.label(view, pool), _start(view, pool, row), HIGHEST_POOL)
        for pool, row in zip(POOLS, rows, strict=True)
    )
    free = sum(each.bought * view.number("free_prices", each.key) for each in ratings)
    return Section("pools", phrase("ww.sheet.pools"), ratings, free=free)


def _merits(creation: Creation) -> Section:
    """A merit costs its level and a flaw gives it. Rites and fetishes come with backgrounds."""
    signs = {"merit": 1, "flaw": -1, "rite": 0, "fetish": 0}
    free = sum(signs.get(each.kind, 0) * each.level for each in creation.powers)
    return Section("merits", phrase("ww.creation.merits"), kinds=tuple(signs), free=free)
