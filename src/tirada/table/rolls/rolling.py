"""Making a roll at the table: its contest, its task, its secrecy, and changing it afterwards."""

from msgspec.structs import replace

from tirada.language import Refusal
from tirada.table.cards import tasks
from tirada.table.cards.attempt import Attempt
from tirada.table.cards.roll_card import LastRoll, RollCard, Secrets, Side
from tirada.table.cards.tasks import Effect, Setback, Share, Task, TaskState
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.effects import casting
from tirada.table.model.posts import GM_ONLY, Audience, Post
from tirada.table.model.records import Character, Member, Scene
from tirada.table.rolls import last_rolls, own_tasks
from tirada.table.rolls.plain_rolls import roll_plain
from tirada.table.rolls.wording import describe
from tirada.table.secrecy import audiences
from tirada.table.system.game import effect_rules_of, roll_rules_of, sheets_of
from tirada.table.system.rolls import Thrown

_SECRETS_KEPT = 50


def audience_for(draft: Draft, secrecy: str | None) -> Audience | None:
    """Who sees a `private` or a `blind` roll."""
    if secrecy is None:
        return None
    if draft.member.is_gm:
        return GM_ONLY
    return Audience((draft.member.id,), blind=secrecy == "blind")


def make(draft: Draft, attempt: Attempt, audience: Audience | None = None) -> None:
    character = draft.character
    if character and draft.is_hidden(character):
        audience = audience or GM_ONLY
    draft.keep_to(audience)
    if character and sheets_of(draft).is_dead(draft, character):
        raise Refusal("character.dead", name=character.name)
    who = draft.who(character) if character else None
    speaker = character or draft.walk_on
    if attempt.is_plain:
        card = RollCard(Side(who, roll_plain(draft, character, attempt)))
        post = draft.post(card, speaker, audience)
        _keep_secret(draft, post)
        if character and is_known_to_its_player(post, character):
            last_rolls.close_roll(draft, character.id)
        return
    rules = roll_rules_of(draft)
    attempt = _with_task(draft, character, attempt, audience or draft.audience)
    thrown = rules.throw(draft, character, attempt)
    card = RollCard(_side(draft, character, attempt, thrown), thrown.price)
    rival = None
    if attempt.rival and (answer := _answer(draft, character, attempt)):
        rival, side = answer
        if side.who and is_behind_their_back(draft, rival, audience or draft.audience):
            side = replace(side, who=replace(side.who, guarded=True))  # or it reads their sheet
        card = replace(card, rival=side)
    else:
        attempt = replace(attempt, rival=None)
    post = _conclude(draft, draft.post(card, speaker, audience), card, attempt)
    _keep_secret(draft, post)
    for each, as_rival in ((character, False), (rival, True)):
        if each and is_known_to_its_player(post, each):
            last_rolls.remember(draft, LastRoll(each.id, post, attempt, as_rival))
    _follow_power(draft, post, attempt)
    if character:
        rules.after(draft, character, attempt, thrown.roll)
    else:
        draft.put(LastRoll(draft.member.id, post, attempt))


def _answer(
    draft: Draft, character: Character | None, attempt: Attempt
) -> tuple[Character, Side] | None:
    """The other side of a contest. An asked roll goes unopposed if someone unseen cannot answer."""
    if attempt.rival is None or attempt.rival.character is None:
        raise Refusal("attempt.rival_needs_name")
    rival, theirs = draft.get(Character, attempt.rival.character), rival_attempt(attempt)
    if rival is None:
        return None
    if rival == character:
        raise Refusal("attempt.own_rival")
    try:
        if sheets_of(draft).is_dead(draft, rival):
            raise Refusal("character.dead", name=rival.name)
        return rival, _side(draft, rival, theirs, roll_rules_of(draft).throw(draft, rival, theirs))
    except Refusal:
        if draft.sees(rival):
            raise
        return None


def is_behind_their_back(
    view: View, character: Character, audience: Audience | None = None
) -> bool:
    """Whether its player would not see a post in this scene, for that audience."""
    player = view.all(Member).get(character.owner or "")
    return player is not None and not (
        audiences.admits(audience, player) and audiences.sees_scene(view.state, player, view.scene)
    )


def is_known_to_its_player(post: Post, character: Character) -> bool:
    """A player who may not know of a roll must not see their last one close because of it."""
    return post.audience is None or character.owner in (None, *post.audience.members)


def rival_attempt(attempt: Attempt) -> Attempt:
    """The other side of a contest, which is a reaction and has no options."""
    assert attempt.rival is not None
    return Attempt(attempt.rival.pool, difficulty=attempt.rival.difficulty, options={"rival": 1})


def with_task_difficulty(attempt: Attempt, task: Task) -> Attempt:
    """A roll for a task takes its difficulty, unless it gives its own."""
    rival = attempt.rival
    if rival and rival.difficulty is None:
        rival = replace(rival, difficulty=task.difficulty)
    difficulty = task.difficulty if attempt.difficulty is None else attempt.difficulty
    return replace(attempt, task=task.id, difficulty=difficulty, rival=rival)


def amend(draft: Draft, last: LastRoll, side: Side, card: RollCard | None = None) -> None:
    """Change one side of an open roll. Its contest and its task follow the new result."""
    card = card or last.card
    card = replace(card, rival=side) if last.as_rival else replace(card, side=side)
    post = _conclude(draft, last.post, card, last.attempt)
    for holder in card.characters():
        if holder:
            last_rolls.revise(draft, holder.id, post)
    _follow_power(draft, post, last.attempt)


def _follow_power(draft: Draft, post: Post, attempt: Attempt) -> None:
    """One whose roll opened a task takes effect when that is done, whoever finishes it."""
    card, task = post.card, draft.get(Task, attempt.task) if attempt.task else None
    if task and task.use:
        progress = tasks.fold(task, task.shares)
        is_done = progress.state is TaskState.DONE
        casting.take_effect(draft, task.use, task.shares[0].post, max(0, progress.value) * is_done)
    elif attempt.use and isinstance(card, RollCard):
        rival = card.rival.roll if card.rival else None
        successes = effect_rules_of(draft).successes(card.side.roll, rival)
        casting.take_effect(draft, attempt.use, post.id, successes)


def _side(draft: Draft, character: Character | None, attempt: Attempt, thrown: Thrown) -> Side:
    who = draft.who(character) if character else None
    return Side(who, thrown.roll, describe(draft, attempt.pool), thrown.tags)


def _with_task(
    draft: Draft, character: Character | None, attempt: Attempt, audience: Audience | None
) -> Attempt:
    if implied := own_tasks.implied_task(attempt):
        task = own_tasks.continued(draft, character, implied, bool(attempt.label), audience)
    elif attempt.task:
        found = draft.get(Task, attempt.task)
        if found is None:
            raise Refusal("task.gone")
        if tasks.is_secret_here(draft, found.scene):
            raise Refusal("task.of_hidden_scene")
        task = found
    else:
        return attempt
    state = tasks.progress(draft, task).state
    if state is not TaskState.OPEN:
        raise Refusal(f"task.is_{state}", name=task.name)
    if len(task.shares) >= tasks.MOST_ROLLS:
        raise Refusal("task.too_long", name=task.name, limit=tasks.MOST_ROLLS)
    if attempt.rival and not task.opposed:
        raise Refusal("task.not_opposed", name=task.name)
    options = {k: v for k, v in attempt.options.items() if k not in own_tasks.OPTIONS}
    return with_task_difficulty(replace(attempt, options=options), task)


def _conclude(draft: Draft, post: Post, card: RollCard, attempt: Attempt) -> Post:
    """Work out who won and what the task gained, and show it on the card."""
    rules = roll_rules_of(draft)
    if card.rival:
        mine, theirs = card.side.roll, card.rival.roll
        first, second = (rules.standing((each.total, each.outcome)) for each in (mine, theirs))
        winner = (first > second) - (first < second)
        victory = rules.victory(draft, *(mine, theirs)[::winner]) if winner else None
        card = replace(card, winner=winner, victory=victory)
    if attempt.task:
        task = _contribute(draft, draft.need(Task, attempt.task), post, card)
        card = replace(card, task=tasks.progress_on_card(draft, task, post.id))
    return post if card is post.card else draft.revise(post, card)


def _contribute(draft: Draft, task: Task, post: Post, card: RollCard) -> Task:
    rules, who = roll_rules_of(draft), card.side.who
    effect = rules.effect(draft, task, (card.side.roll.total, card.side.roll.outcome))
    if card.rival:
        theirs = rules.effect(draft, task, (card.rival.roll.total, card.rival.roll.outcome))
        effect = against(effect, theirs)
    if task.opposed:
        task = _with_sides(draft, task, card)
        if opposes(draft, task, who.id if who else None):
            effect = replace(effect, gain=-effect.gain)
    scene = post.scene if draft.need(Scene, post.scene).hidden else None
    share = Share(post.id, who.id if who else None, effect, post.audience, scene)
    shares = {each.post: each for each in (*task.shares, share)}
    return draft.put(replace(task, shares=tuple(shares.values())))


def against(mine: Effect, theirs: Effect) -> Effect:
    """Both sides' rolls in an opposed task, as one. Only a forfeit is one side's alone."""
    setbacks = {mine.setback, theirs.setback}
    shared = (each for each in (Setback.RUIN, Setback.RESET) if each in setbacks)
    setback = next(shared, mine.setback)
    return Effect(mine.gain - theirs.gain, setback)


def opposes(view: View, task: Task, roller: str | None) -> bool:
    """Whether this roller's successes count against an opposed task's progress.

    Progress runs towards its champion. Players' characters pull with a champion who is one too,
    unless they have been rolled against.
    """
    if roller is not None and roller == task.champion:
        return False
    return roller in task.rivals or not _is_played(view, roller)


def _with_sides(view: View, task: Task, card: RollCard) -> Task:
    """The champion is the first player's character in it or, failing that, the first to roll."""
    ids = [side.who.id for side in (card.side, card.rival) if side and side.who]
    champion = task.champion or next((id for id in ids if _is_played(view, id)), None)
    if len(ids) == 2:
        champion = champion or ids[0]
    rivals = [id for id in ids if id != champion] if champion in ids else []
    return replace(task, champion=champion, rivals=tuple(dict.fromkeys((*task.rivals, *rivals))))


def _is_played(view: View, id: str | None) -> bool:
    character = view.get(Character, id) if id else None
    return bool(character and character.owner)


def _keep_secret(draft: Draft, post: Post) -> None:
    """For a bare `/revelar`, which must not take a whisper, nor serve a GM who is one no more."""
    if post.audience and not post.recipients:
        kept = draft.all(Secrets).get(post.scene, Secrets(post.scene, ())).posts
        roller = draft.member.id if draft.member.id in post.audience.members else ""
        secret = post.id, roller, post.audience.blind
        draft.put(Secrets(post.scene, (*kept[1 - _SECRETS_KEPT :], secret)))
