"""A draft held against its game's budgets, and written to the sheet."""

from dataclasses import dataclass, replace

from tirada.language import Label, Language, Refusal, phrase, say
from tirada.table.cards.growth import Approved, Creation
from tirada.table.cards.powers import MOST_POWERS, Powers
from tirada.table.cards.requests import Presenting, Request
from tirada.table.characters import requests
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import casting
from tirada.table.model.records import Character
from tirada.table.syntax.words import Words, quoted
from tirada.table.system.game import game_of, growth_rules_of, sheets_of
from tirada.table.system.growth import Section, Step

FREE = "free"
"""The key under which the free points are waived."""


@dataclass(frozen=True, slots=True)
class Plan:
    """A game's steps, after what the GM has waived."""

    creation: Creation
    steps: tuple[Step, ...]
    free_points: int

    @property
    def sections(self) -> list[Section]:
        return [section for step in self.steps for section in step.sections]

    @property
    def free_left(self) -> int:
        return self.free_points - sum(each.free for each in self.sections)

    @property
    def overspent(self) -> Label | None:
        if self.free_left >= 0 or FREE in self.creation.waived:
            return None
        return phrase("creation.overspent", points=-self.free_left)

    @property
    def faults(self) -> list[Label]:
        missing = (
            phrase("creation.unchosen", what=option.label)
            for section in self.sections
            for option in section.options
            if not self.creation.options.get(option.key)
        )
        broken = (fault for section in self.sections for fault in section.faults)
        return [*missing, *broken, *filter(None, [self.overspent])]

    @property
    def unspent(self) -> list[Label]:
        left = [(each.title, each.left or 0) for each in self.sections]
        left.append((phrase("creation.free"), self.free_left))
        return [phrase("sheet.value", name=name, value=it) for name, it in left if it > 0]

    @property
    def budgets(self) -> dict[str, Label]:
        """Those that can be waived."""
        own = {it.key: it.title for it in self.sections if it.left is not None}
        return {**own, FREE: phrase("creation.free")}


def under_way(view: View, character: Character) -> Creation | None:
    """An approved draft is kept, so that undoing the approval brings it back."""
    is_open = character.owner and not view.get(Approved, character.id)
    return view.get(Creation, character.id) if is_open else None


def plan_for(view: View, creation: Creation) -> Plan:
    def lenient(section: Section) -> Section:
        if section.key not in creation.waived:
            return section
        return replace(section, free=min(0, section.free), faults=())

    rules = growth_rules_of(view)
    steps = (
        replace(step, sections=tuple(map(lenient, step.sections)))
        for step in rules.steps(view, creation)
    )
    return Plan(creation, tuple(steps), rules.free_points(view))


def is_presentation(request: Request) -> bool:
    return isinstance(request.subject, Presenting)


def is_presented(view: View, character: Character) -> bool:
    return any(map(is_presentation, requests.pending(view, character)))


def present(draft: Draft, character: Character, creation: Creation) -> None:
    _require_sound(plan_for(draft, creation))
    if draft.member.is_gm or draft.rule("approval") == "through":
        approve(draft, character)
    else:
        requests.ask(draft, character, Request(phrase("creation.request"), Presenting()))
        draft.confide(character, "creation.presented")


def _require_sound(plan: Plan) -> None:
    if faults := plan.faults:
        raise Refusal("creation.unsound", faults=tuple(faults))


def approve(draft: Draft, character: Character) -> None:
    """The draft if there is one, or else the sheet as it stands."""
    if game_of(draft).growth is None:
        raise Refusal("request.none", name=character.name)
    if character.vehicle or not character.owner:
        raise Refusal("creation.not_a_players", name=character.name)
    if draft.get(Approved, character.id):
        raise Refusal("creation.is_approved", name=character.name)
    if creation := under_way(draft, character):
        _write(draft, character, plan_for(draft, creation))
    requests.withdraw(draft, character, is_presentation)
    draft.put(Approved(character.id))
    draft.confide(character, "creation.approved")


def _write(draft: Draft, character: Character, plan: Plan) -> None:
    _require_sound(plan)
    sheets, creation = sheets_of(draft), plan.creation
    edits = [f"{key} {quoted(value)}" for key, value in creation.options.items()]
    traits = sheets.data(draft, character)["traits"]
    edits += (
        f"{quoted(say(each.label, Language.ENGLISH))} = {each.value}"
        for section in plan.sections
        for each in section.ratings
        if each.value or traits.get(each.key)
    )
    edits += growth_rules_of(draft).finishing_edits()
    sheets.edit(draft, character, Words(", ".join(edits)))
    chosen = {each.name for each in creation.powers}
    kept = (each for each in casting.powers_of(draft, character.id) if each.name not in chosen)
    if len(powers := (*kept, *creation.powers)) > MOST_POWERS:
        raise Refusal("sheet.too_many", limit=MOST_POWERS)
    if powers:
        draft.put(Powers(character.id, powers))


def reopen(draft: Draft, character: Character) -> None:
    """Its player edits it freely again."""
    if draft.get(Approved, character.id) is None:
        raise Refusal("request.none", name=character.name)
    draft.drop(Approved, character.id)
    draft.drop(Creation, character.id)
    draft.confide(character, "creation.reopened")
