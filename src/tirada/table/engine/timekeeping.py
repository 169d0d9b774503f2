"""What happens with nobody typing: deadlines, the end of an absence, and prepared actions."""

from msgspec.structs import replace

from tirada.language import Phrase, Refusal, phrase
from tirada.language.catalog import spelt_out
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch
from tirada.table.model.events import FORMAT, Dropped, Entry, Put
from tirada.table.model.pictures import placed_by
from tirada.table.model.posts import Audience, Notice
from tirada.table.model.records import TABLE, Absence, Campaign, Character, Member, Prepared, Scene
from tirada.table.model.state import State, evolve, key_of
from tirada.table.turns import deadlines, waiting


def due_at(state: State) -> int | None:
    """When `tick` next has something to do."""
    if _ripe(state):
        return 0
    times = [deadlines.due_at(state), *(each.until for each in state.all(Absence).values())]
    return min((each for each in times if each is not None), default=None)


def tick(state: State, sources: Sources) -> Entry | None:
    """Do one thing that is due. Call it again until it gives nothing."""
    return (
        play_prepared(state, sources)
        or _end_absence(state, sources)
        or deadlines.tick(state, sources)
    )


def play_prepared(state: State, sources: Sources) -> Entry | None:
    """As if its player had sent it now. If it would be refused, they get it back."""
    if (plan := _ripe(state)) is None:
        return None
    taken = Dropped(key_of(plan))
    without = evolve(state, Entry(FORMAT, "", sources.now, (taken,)))
    try:
        entry = _played(without, plan, sources)
    except Refusal as refusal:
        return _given_back(state, plan, refusal, sources)
    return replace(entry, events=(taken, *entry.events))


def _ripe(state: State) -> Prepared | None:
    """One whose turn has come, or never will."""
    for plan in state.all(Prepared).values():
        if plan.refused is None:
            scene, character = state.get(Scene, plan.scene), state.get(Character, plan.character)
            if scene is None or scene.closed or character is None:
                return plan
            if waiting.is_called(View(state, waiting.TIMEKEEPER, scene), character):
                return plan
    return None


def _played(state: State, plan: Prepared, sources: Sources) -> Entry:
    scene = state.get(Scene, plan.scene)
    if scene is None or scene.closed:
        raise Refusal("scene.is_closed")
    line = dispatch.Line(plan.member, plan.text, plan.scene, plan.character)
    entry = dispatch.decide(state, line, sources).entry
    puts = (each.record for each in entry.events if isinstance(each, Put)) if entry else ()
    # A macro could bring in either: a picture unchecked, or a plan that plays for ever.
    if entry is None or placed_by(entry) or any(isinstance(each, Prepared) for each in puts):
        raise Refusal("prepared.not_that")
    return entry


def _given_back(state: State, plan: Prepared, refusal: Refusal, sources: Sources) -> Entry | None:
    draft = _by_the_table(state, sources)
    _give_back(draft, plan, refusal.phrase)
    return draft.entry()


def give_back_after_undo(draft: Draft) -> None:
    """A turn that an undo brings back is not the one that an action was left for."""
    after = View(draft.sequel().state, waiting.TIMEKEEPER, draft.scene)
    for plan in after.all(Prepared).values():
        character = after.get(Character, plan.character)
        is_here = plan.refused is None and plan.scene == draft.scene.id
        if is_here and character and waiting.is_called(after, character):
            _give_back(draft, plan, phrase("prepared.undone"))


def _give_back(draft: Draft, plan: Prepared, reason: Phrase) -> None:
    draft.drop(Prepared, plan.id)
    draft.put(replace(plan, id=draft.sources.new_id(), refused=spelt_out(reason)))
    draft.post(Notice(phrase("prepared.not_played")), audience=Audience((plan.member,)))


def _end_absence(state: State, sources: Sources) -> Entry | None:
    over = next((it for it in state.all(Absence).values() if it.until <= sources.now), None)
    if over is None:
        return None
    draft = _by_the_table(state, sources)
    draft.drop(Absence, over.id)
    if member := state.get(Member, over.id):
        draft.tell("absence.over", member=member.name)
    return draft.entry()


def _by_the_table(state: State, sources: Sources) -> Draft:
    scene = state.all(Scene)[state.all(Campaign)[TABLE].scene]
    return Draft(state, waiting.TIMEKEEPER, scene, sources)
