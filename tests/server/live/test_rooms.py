import asyncio
import weakref
from itertools import count

import pytest
from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from tests.support.groups import PATIENCE, next_news, prose, say
from tests.support.samples import picture_file
from tirada.language import Refusal
from tirada.server.common import limits
from tirada.server.common.refusals import Fault, Forbidden, NotFound, TooFast
from tirada.server.live import feeds, rooms, submission, subscribers
from tirada.server.live.feeds import Ending, Presence, Typing
from tirada.server.live.indexer import Indexer
from tirada.store import StorageFailed
from tirada.store.db import schema
from tirada.store.log import table_log
from tirada.store.log.group_commit import GroupCommit
from tirada.table.model.records import Member, Turns

pytestmark = pytest.mark.anyio


async def texts(session, scene):
    return prose((await session.history(scene)).posts)


async def test_a_line_is_in_the_log_by_the_time_anyone_hears_it(group):
    async with group["Kerr"].listen() as feed:
        sending = asyncio.create_task(say(group["Ana"], "hola"))
        [seen] = (await next_news(feed)).seen
        stored = await group.services.database.read(
            table_log.load_posts, group.table_id, [seen.post.id]
        )

    assert tuple(stored.values()) == (seen.post,) == (await sending).posts


async def test_a_resent_line_gets_its_first_answer_even_when_it_would_now_be_refused(group):
    await say(group["Marta"], "/turnos Ana, Kerr")
    lines = [("Ana", "/tiro 20d100"), ("Ana", "/siguiente"), ("Marta", "/deshacer")]
    for number, (name, text) in enumerate(lines):
        answers = await asyncio.gather(*(group[name].send(f"x{number}", text) for _ in range(3)))
        assert answers[0].posts
        assert answers[0] == answers[1] == answers[2]

    page = await group["Kerr"].history(group.scene)
    assert sum(len(list(post.card.rolls())) for post in page.posts) == 1


async def test_a_resend_does_not_bring_back_a_removed_post(group):
    [post] = (await group["Ana"].send("x", "un insulto")).posts
    await say(group["Marta"], f"/borrar #{post.id}")

    assert (await group["Ana"].send("x", "lo que sea")).posts == (await group["Ana"].post(post.id),)


async def test_a_resend_is_answered_even_when_its_picture_is_no_longer_at_hand(group):
    gm, ana = group["Marta"], group["Ana"]
    picture = await group.services.pictures.upload(ana, "cara.png", picture_file())
    await say(ana, f"/retrato img:{picture}")
    first = await gm.send("x", f"/imagen img:{picture}")
    await say(ana, "/retrato quitar")

    assert await gm.send("x", f"/imagen img:{picture}") == first
    with pytest.raises(Refusal, match="that you uploaded"):
        await gm.send("y", f"/imagen img:{picture}")


async def test_a_post_is_either_counted_as_unread_or_brought_by_the_feed(group):
    await say(group["Ana"], "antes")
    async with group["Kerr"].listen() as feed:
        await say(group["Ana"], "después")

        assert (await group["Kerr"].unread(before=feed))[group.scene] == 1
        assert prose([(await next_news(feed)).seen[0].post]) == ["después"]


async def test_a_sender_who_hangs_up_mid_commit_is_still_heard_once(group):
    async with group["Kerr"].listen() as feed:
        sending = asyncio.create_task(group["Ana"].send("x", "hola"))
        await asyncio.sleep(0)
        sending.cancel()
        await group["Ana"].send("x", "hola")
        await say(group["Ana"], "adiós")
        heard = [(await next_news(feed)).seen[0].post for _ in range(2)]

    assert prose(heard) == await texts(group["Kerr"], group.scene) == ["hola", "adiós"]


async def test_a_failed_write_is_told_to_its_sender_and_kept_nowhere(group, monkeypatch):
    append = table_log.append

    def append_and_fail(connection, appends):
        append(connection, appends)
        raise OperationalError("", None, OSError("the disk is full"))

    async with group["Kerr"].listen() as feed:
        with monkeypatch.context() as patch, pytest.raises(StorageFailed):
            patch.setattr(table_log, "append", append_and_fail)
            await group["Marta"].send("x", "perdido\n/turnos Ana, Kerr")
        assert not group["Marta"].state.all(Turns)
        await group["Marta"].send("x", "a la segunda")

        assert prose(it.post for it in (await next_news(feed)).seen) == ["a la segunda"]
    assert await texts(group["Kerr"], group.scene) == ["a la segunda"]


async def test_a_line_and_an_entry_of_the_servers_own_both_go_in_when_they_meet(group):
    async with group["Marta"].listen() as feed:
        sending = asyncio.create_task(say(group["Ana"], "hola"))
        for _ in range(2):  # until it is decided, and not yet stored
            await asyncio.sleep(0)
        await asyncio.gather(group["Kerr"].leave(), sending)
        await say(group["Ana"], "adiós")
        heard = []
        while "adiós" not in heard:
            heard += prose(it.post for it in (await next_news(feed)).seen)

    assert heard == await texts(group["Ana"], group.scene) == ["hola", "adiós"]
    stored = await group.services.database.read(table_log.load_state, group.table_id)
    assert stored == (group["Ana"].scope.seq, group["Ana"].state)
    assert len(stored[1].all(Member)) == 2


async def test_lines_that_wait_together_share_a_commit_and_build_on_each_other(group):
    await say(group["Marta"], "/turnos Ana, Kerr")
    async with group["Marta"].listen() as feed:
        await asyncio.gather(
            say(group["Ana"], "primero yo\n/siguiente"),
            say(group["Kerr"], "ya me toca"),
            say(group["Marta"], "/susurro Ana: secreto"),
        )
        news = await next_news(feed)

    assert prose(it.post for it in news.seen) == ["primero yo", "ya me toca", "secreto"]
    assert news.cursor == await group["Marta"].cursor()


async def test_the_cursor_of_shared_news_stops_at_what_its_reader_saw(group):
    async with group["Kerr"].listen() as feed:
        await asyncio.gather(say(group["Ana"], "hola"), say(group["Marta"], "/susurro Ana: chis"))
        news = await next_news(feed)

    assert prose(it.post for it in news.seen) == ["hola"]
    assert news.cursor == await group["Kerr"].cursor() != await group["Ana"].cursor()


async def test_each_of_the_lines_that_wait_together_gets_its_own_answer(group):
    [old] = (await group["Ana"].send("old", "con erata")).posts
    sendings = [
        group["Ana"].send("a", "uno"),
        group["Ana"].send("old", "con erata"),
        group["Kerr"].send("b", "dos"),
        group["Kerr"].send("c", "/escena No soy quién"),
        group["Ana"].send("d", f"/editar #{old.id} sin errata"),
        group["Kerr"].send("e", "tres"),
        group["Kerr"].send("e", "tres"),
        group["Kerr"].send("f", "/ayuda"),
    ]
    *_, refused, _, _, _, help = answers = await asyncio.gather(*sendings, return_exceptions=True)

    assert isinstance(refused, Refusal)
    assert help.reply
    assert [prose(it.posts) for it in answers if it is not refused] == [
        *([text] for text in ("uno", "con erata", "dos", "sin errata", "tres", "tres")),
        [],
    ]
    assert await texts(group["Kerr"], group.scene) == ["sin errata", "uno", "dos", "tres"]


@pytest.mark.parametrize("failure", [StorageFailed("storage.failed"), KeyError("bug")])
async def test_a_failed_commit_fails_all_its_lines_only_if_the_database_is_at_fault(
    group, monkeypatch, failure
):
    store = GroupCommit._store

    def fail_on_kerrs(commits, connection, runs):
        if any(it.logged.entry.member == group["Kerr"].member.id for run in runs for it in run):
            raise failure
        return store(commits, connection, runs)

    monkeypatch.setattr(GroupCommit, "_store", fail_on_kerrs)
    anas, kerrs = await asyncio.gather(
        group["Ana"].send("anas", "uno"), group["Kerr"].send("kerrs", "dos"), return_exceptions=True
    )

    if isinstance(failure, KeyError):
        assert isinstance(kerrs, Fault)
        assert prose(anas.posts) == await texts(group["Kerr"], group.scene) == ["uno"]
    else:
        assert {type(anas), type(kerrs)} == {StorageFailed}
        assert await texts(group["Kerr"], group.scene) == []


async def test_a_fault_in_working_out_alerts_costs_only_the_alerts(group, monkeypatch, caplog):
    def fail(*_):
        raise KeyError("bug")

    room = group["Marta"]._room
    monkeypatch.setattr("tirada.server.live.room.alerts", fail)
    earlier = room.current
    async with group["Kerr"].listen() as feed:
        await say(group["Ana"], "uno")
        await say(group["Ana"], "dos")
        heard = [(await next_news(feed)).seen[0].post for _ in range(2)]
    latest, room.current = room.current, earlier
    await room.catch_up()

    assert prose(heard) == ["uno", "dos"]
    assert room.current == latest
    assert "KeyError" in caplog.text


async def test_whoever_loses_a_scene_among_lines_that_wait_together_hears_no_more_of_it(group):
    cellar = (await say(group["Marta"], "/paralela Sótano: oculta Ana, Kerr")).go_to
    async with group["Ana"].listen() as anas, group["Kerr"].listen() as kerrs:
        *_, late, _ = await asyncio.gather(
            say(group["Marta"], "/reparto Kerr", cellar),
            say(group["Kerr"], "secreto", cellar),
            say(group["Ana"], "sigo aquí", cellar),
            say(group["Marta"], "fuera"),
            return_exceptions=True,
        )
        for_ana, for_kerr = await next_news(anas), await next_news(kerrs)

        assert isinstance(late, Refusal)
        assert prose(it.post for it in for_ana.seen) == ["fuera"]
        assert prose(it.post for it in for_kerr.seen) == ["secreto", "fuera"]


async def test_a_commit_whose_connection_is_lost_afterwards_is_heard_once(group, monkeypatch):
    append = GroupCommit.append

    async def store_and_lose_the_answer(commits, run):
        assert await append(commits, run)
        raise StorageFailed("storage.failed")

    async with group["Kerr"].listen() as feed:
        with monkeypatch.context() as patch, pytest.raises(StorageFailed):
            patch.setattr(GroupCommit, "append", store_and_lose_the_answer)
            await group["Ana"].send("x", "/tiro 20d100")
        [rolled] = (await next_news(feed)).seen
        assert (await group["Ana"].send("x", "/tiro 20d100")).posts == (rolled.post,)
        await say(group["Ana"], "luego")

        assert prose(it.post for it in (await next_news(feed)).seen) == ["luego"]


async def test_a_feed_takes_over_where_its_missed_changes_stop(group):
    cursor = await group["Kerr"].cursor()
    lines = [f"línea {number}" for number in range(20)]

    async def talk():
        for line in lines:
            await say(group["Ana"], line)

    await say(group["Ana"], "antes")
    talking = asyncio.create_task(talk())
    async with group["Kerr"].listen(cursor) as feed:
        heard = list(feed.missed.seen)
        while len(heard) <= len(lines):
            heard += (await next_news(feed)).seen
    await talking

    assert prose(it.post for it in heard) == ["antes", *lines]


async def test_a_whisper_and_its_alert_reach_only_those_it_is_for(group):
    async with group["Ana"].listen() as anas, group["Kerr"].listen() as kerrs:
        await say(group["Marta"], "/susurro Ana: secreto")
        await say(group["Marta"], "en voz alta")
        for_ana, for_kerr = await next_news(anas), await next_news(kerrs)

    assert [alert.kind for alert in for_ana.alerts] == ["whisper"]
    assert (prose(it.post for it in for_kerr.seen), for_kerr.alerts) == (["en voz alta"], ())


async def test_typing_in_a_hidden_scene_shows_only_to_its_cast(group):
    hidden = (await say(group["Marta"], "/paralela Sótano: oculta Ana")).go_to
    marta, ana, kerr = (session.member.id for session in group.sessions.values())
    async with group["Ana"].listen() as anas, group["Kerr"].listen() as kerrs:
        group["Kerr"].typing(hidden)
        group["Marta"].typing(hidden)
        group["Ana"].typing(group.scene)

        assert (await next_news(kerrs, Presence)).members == {ana, kerr}
        assert await next_news(anas, Typing) == Typing(marta, hidden)
        assert await next_news(kerrs, Typing) == Typing(ana, group.scene)
    assert group["Marta"].present() == set()


async def test_a_feed_that_is_not_read_is_dropped_and_the_table_goes_on(group, monkeypatch):
    monkeypatch.setattr(feeds, "MOST_WAITING", 5)
    async with group["Kerr"].listen() as unread:
        for number in range(6):
            await say(group["Ana"], f"línea {number}")

        assert await unread.ended() is Ending.TOO_SLOW
        assert [news async for news in unread] == []


async def test_removal_ends_the_feed_and_every_way_in(group):
    kerr = group["Kerr"]
    async with kerr.listen() as feed:
        await say(group["Marta"], "/expulsar Kerr\nya no lo oye")

        assert await feed.ended() is Ending.REMOVED
        assert [news async for news in feed] == []
    for attempt in (
        say(kerr, "sigo aquí"),
        kerr.history(group.scene),
        kerr.search("oye"),
        group.services.tables.session_at(kerr.login, group.table_id),
    ):
        with pytest.raises(NotFound):
            await attempt
    assert await group.services.tables.overview(kerr.login) == []


async def test_a_gm_borrows_a_players_view_to_read_only(group):
    await say(group["Marta"], "/susurro Ana: secreto")
    as_kerr = group["Marta"].seen_as(group["Kerr"].member.id)

    assert await as_kerr.history(group.scene) == await group["Kerr"].history(group.scene)
    with pytest.raises(Forbidden):
        await say(as_kerr, "soy Kerr")
    with pytest.raises(Forbidden):
        group["Kerr"].seen_as(group["Ana"].member.id)


async def test_a_flood_is_refused_but_a_resend_is_still_answered(group, monkeypatch):
    frozen = limits.now()
    monkeypatch.setattr(limits, "now", lambda: frozen)
    answers = [await group["Ana"].send(f"x{number}", "hola") for number in range(30)]

    with pytest.raises(TooFast, match="30 commands in a burst, and then 5 a second"):
        await say(group["Ana"], "una más")
    assert await group["Ana"].send("x29", "hola") == answers[-1]
    assert (await say(group["Kerr"], "yo sí")).posts


@pytest.mark.parametrize("line", ["/tiro dif", "/ficha"])
async def test_a_line_that_posts_nothing_is_charged_for_its_time(group, monkeypatch, line):
    frozen = limits.now()
    monkeypatch.setattr(limits, "now", lambda: frozen)
    monkeypatch.setattr(submission, "thread_time", count(step=2).__next__)
    await asyncio.gather(say(group["Ana"], line), return_exceptions=True)

    with pytest.raises(TooFast):
        await say(group["Ana"], "una más")
    assert (await say(group["Kerr"], "yo sí")).posts


async def test_a_resend_past_the_limit_waits_for_its_first_copy(group, monkeypatch):
    frozen, ana = limits.now(), group["Ana"]
    monkeypatch.setattr(limits, "now", lambda: frozen)
    sent = [asyncio.create_task(ana.send(f"x{it}", "hola")) for it in (*range(30), 29)]
    await asyncio.sleep(0)
    with pytest.raises(TooFast):
        await say(ana, "una más")

    assert await sent[-1] == await sent[-2]


async def test_a_fault_in_telling_ends_the_feeds_rather_than_leave_a_gap(group, monkeypatch):
    async with group["Kerr"].listen() as feed:
        with monkeypatch.context() as patch:
            patch.setattr(subscribers, "seen_by", lambda *_: 1 / 0)
            assert (await say(group["Ana"], "hola")).posts

        assert await asyncio.wait_for(feed.ended(), PATIENCE) is Ending.FAULT
    assert await texts(group["Kerr"], group.scene) == ["hola"]


@pytest.mark.parametrize(("id", "text"), [("", "a"), ("a b", "a"), ("x", "\ud800"), ("x", "a\0")])
async def test_what_cannot_be_stored_is_refused(group, id, text):
    with pytest.raises(Refusal) as refused:
        await group["Ana"].send(id, text)

    assert type(refused.value) is Refusal


async def test_all_posts_come_in_the_order_of_play_across_scenes(group):
    aside = (await say(group["Marta"], "/paralela Patio")).go_to
    lines = [f"/ooc línea {number}" for number in range(120)]
    for start in range(0, 120, 30):
        await say(
            group["Marta"], "\n".join(lines[start : start + 30]), aside if start % 60 else None
        )

    posts = [post async for post in group["Kerr"].all_posts()]

    assert prose(posts) == [line.removeprefix("/ooc ") for line in lines]


async def test_an_idle_table_is_let_go_and_its_deadline_still_fires(group, monkeypatch):
    services, login, scene = group.services, group["Marta"].login, group.scene
    await say(group["Marta"], "/turnos Ana, Kerr\n/plazo 2 s")
    room, ana = weakref.ref(group["Marta"]._room), group["Marta"].state.all(Turns)[scene].current
    cycle = [group["Marta"]]  # as the traceback of a closed socket makes
    cycle.append(cycle)
    del cycle
    group.sessions.clear()
    monkeypatch.setattr(rooms, "IDLE_SECONDS", 0)
    await services.tables._rooms._make_rounds()
    assert room() is None

    async with asyncio.timeout(PATIENCE):
        while True:
            _, state = await services.database.read(table_log.load_state, group.table_id)
            if state.all(Turns)[scene].current != ana:
                break
            await asyncio.sleep(0.1)
    assert (await services.tables.overview(login))[0].unread >= 2


async def test_a_table_is_indexed_for_search_once_it_is_quiet(group, monkeypatch):
    async def indexed_up_to():
        await indexer.look_over([room])
        return await room.database.read(lambda it: it.scalar(select(schema.search_marks.c.seq)))

    indexer, room = Indexer(), group["Marta"]._room
    monkeypatch.setattr(table_log, "ENTRIES_AT_ONCE", 3)
    assert await indexed_up_to() is None
    await say(group["Ana"], "sigo aquí")
    assert await indexed_up_to() is None
    assert await indexed_up_to() == room.current.seq


async def test_the_home_page_knows_whose_turn_it_is(group):
    await say(group["Marta"], "/turnos Ana, Kerr")

    [anas] = await group.services.tables.overview(group["Ana"].login)
    [kerrs] = await group.services.tables.overview(group["Kerr"].login)

    assert (anas.name, anas.my_turn, kerrs.my_turn) == ("La cripta", True, False)
