"""The fault run's checker, given a real log that has been tampered with."""

from dataclasses import dataclass, replace

import pytest
from sqlalchemy import delete

from benchmarks.faults_verdict import Fate, Sent, View, breaches, read_log, sightings_in
from tests.support.groups import gather, services_on
from tirada.language import Language
from tirada.render.html import post_html
from tirada.store.db.schema import entries

pytestmark = pytest.mark.anyio


@dataclass
class Witness:
    session: object
    database: object
    start: int
    sent: list
    sightings: set

    async def send(self, id, text):
        [post] = (await self.session.send(id, text)).posts
        self.sent.append(Sent(id, text, Fate.DONE))
        self.sightings |= sightings_in(post.id, post_html(post, Language.SPANISH, str))

    async def erase(self, id):
        that = delete(entries).where(entries.c.command.endswith(id))
        await self.database.write(lambda connection: connection.execute(that))

    async def breaches(self):
        log = await self.database.read(read_log, self.session.table_id, self.start)
        return list(breaches(self.sent, self.sightings, {it.mark for it in self.sightings}, log))


@pytest.fixture
async def witness(tmp_path):
    async with services_on(None, tmp_path) as services:
        session = (await gather(services, "werewolf", players=()))["Marta"]
        witness = Witness(session, services.database, session.scope.seq, [], set())
        await witness.send("zq1z", "Hola zq1z")
        await witness.send("zq2z", "/roll 20d10 (zq2z)")
        await witness.send("zq3z", "Adiós zq3z")
        assert await witness.breaches() == []
        yield witness


async def test_a_lost_post(witness):
    await witness.erase("zq2z")
    assert await witness.breaches() == [
        "zq2z was acknowledged, and is in the log 0 times",
        "the log has a gap",
        "zq2z was shown, and is not in the log",
        "zq2z was shown as another post, or with other dice, than the log holds",
    ]


async def test_a_doubled_post(witness):
    await witness.session.send("another-id", "Hola zq1z")
    assert await witness.breaches() == [
        "zq1z was acknowledged, and is in the log 2 times",
        "1 entries were sent by nobody",
    ]


async def test_a_secret_roll_does_not_double_the_open_one_before_it(witness):
    await witness.send("npc", "/pnj Lobo")
    await witness.send("zq4z", "/como Lobo: /tiro 6 dif 7 (zq4z)")
    await witness.send("zq5z", "/como Lobo: /secreta 6 dif 7 (zq5z)")
    assert await witness.breaches() == []


async def test_other_dice_than_the_log_holds(witness):
    [roll] = (each for each in witness.sightings if each.dice)
    witness.sightings.add(roll._replace(dice=("1, 1, 1",)))
    assert await witness.breaches() == [
        "zq2z was shown as another post, or with other dice, than the log holds"
    ]


@pytest.mark.parametrize("fate", [Fate.FAILED, Fate.REFUSED, Fate.UNANSWERED])
async def test_a_stored_line_whose_sender_was_not_told_so(witness, fate):
    witness.sent[0].fate = fate
    [breach] = await witness.breaches()
    assert breach.startswith("zq1z was")


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"posts": {"a": "one"}}, "posts ['b'] differ"),
        ({"posts": {"a": "one", "b": "old"}}, "posts ['b'] differ"),
        ({"posts": {"b": "two", "a": "one"}}, "the posts are out of order"),
        ({"regions": {"status": "old"}}, "the region status differs"),
        ({"offers": {}}, "the offers differ"),
    ],
)
def test_a_stale_view(change, difference):
    fresh = View({"a": "one", "b": "two"}, {"status": "open"}, {"b": "retry"})
    assert list(fresh.differences(fresh)) == []
    assert list(replace(fresh, **change).differences(fresh)) == [difference]
