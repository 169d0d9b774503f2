"""Notices by e-mail, through the outbox, against a mail server on loopback."""

import asyncio
import logging
from contextlib import asynccontextmanager
from datetime import UTC, datetime, time, timedelta

import pytest
from msgspec.structs import replace

from tests.support.groups import ADDRESS, PASSWORD, gather, say, services_on
from tests.support.mailbox import SECRET, SITE, mailbox
from tirada.language import Refusal
from tirada.server.notices.choices import Choices
from tirada.server.notices.sender import Sender
from tirada.server.outside.mail import valid_address

pytestmark = pytest.mark.anyio


@pytest.fixture
def box():
    with mailbox() as it:
        yield it


@asynccontextmanager
async def group_with_mail(box, database_url, folder):
    async with services_on(database_url, folder) as services:
        group = await gather(services)
        await services.mail_setup.set_server(group["Marta"].login, box.server)
        ana = group["Ana"].login
        await services.mail_setup.propose_address(ana, " Ana@Example.org", PASSWORD, ADDRESS)
        await services.mail_setup.confirm_address(box.path().rpartition("/")[2])
        yield group


@pytest.fixture
async def group(box, tmp_path):
    async with group_with_mail(box, None, tmp_path) as it:
        yield it


def bodies(box):
    return [each.get_content().replace("\r", "").split("\n\n")[0] for each in box.take()]


async def test_a_notice_outlives_a_restart_and_is_sent_once_by_two_servers(
    box, database_url, tmp_path, clock, monkeypatch
):
    monkeypatch.setattr(Sender, "start", lambda _: None)
    async with group_with_mail(box, database_url, tmp_path / "data") as group:
        await say(group["Marta"], "/pedir Ana: 2d6\n/susurro Ana: la clave es 1234")
    assert box.letters == []
    async with services_on(database_url, tmp_path / "data") as services:
        own = services.sender
        other = Sender(services.database, own._rooms, services.channels, own._background)
        await asyncio.gather(own.drain(), other.drain())
        await clock.pass_time(services, 10_000)
    letters = list(box.letters)
    assert sorted("\n".join(bodies(box)).splitlines()) == [
        "Ana has a roll to make",
        "Marta whispered to you",
    ]
    assert {(each["To"], each["Subject"]) for each in letters} == {("ana@example.org", "La cripta")}
    assert f"{SITE}/t/{group.table_id}?scene=" in letters[0].get_content()
    assert "1234" not in letters[0].as_string()


async def test_one_who_is_present_is_told_only_of_what_they_leave_unread(group, box, clock):
    async with group["Ana"].listen():
        for is_read in (True, False):
            [post] = (await say(group["Marta"], "@Ana, mira")).posts
            await clock.pass_time(group.services, 0)
            assert box.letters == []
            if is_read:
                group["Ana"].mark_read(post.id)
            await clock.pass_time(group.services, 121)
            assert bodies(box) == ([] if is_read else ["Marta mentioned you"])
            clock.ahead = 0


@pytest.mark.parametrize(
    ("news", "retraction"),
    [
        ("@Ana, mira", "/borrar #{post}"),
        ("@Ana, mira", "/editar #{post} Nada"),
        ("@Ana, mira", "/expulsar Ana"),
        ("/pedir Ana: 2d6", "/deshacer"),
        ("/turnos Ana, Kerr", "/siguiente"),
        ("/paralela Cripta: oculta Ana\n@Ana, mira", "/reparto oculta Kerr"),
    ],
)
async def test_the_gate_is_asked_again_before_sending(group, box, clock, news, retraction):
    async with group["Ana"].listen():
        post = (await say(group["Marta"], news)).posts[-1]
        await group["Marta"].send("back", retraction.format(post=post.id), post.scene)
    await clock.pass_time(group.services, 121)
    assert box.letters == []


async def test_a_passing_refusal_backs_off_and_a_final_one_ends_it(group, box, clock):
    box.refusals += ["451 later", "451 later"]
    await say(group["Marta"], "@Ana, mira")
    for seconds, waiting in ((0, 1), (25, 1), (6, 0), (110, 0)):
        await clock.pass_time(group.services, seconds)
        assert (len(box.refusals), box.letters) == (waiting, [])
    await clock.pass_time(group.services, 11)
    assert bodies(box) == ["Marta mentioned you"]
    box.refusals += ["550 no such user"]
    await say(group["Marta"], "@Ana, mira")
    await clock.pass_time(group.services, 0)
    await clock.pass_time(group.services, 10_000)
    assert (box.refusals, box.letters) == ([], [])


async def test_choices_quiet_hours_the_digest_and_unsubscribing(group, box, clock):
    services, hour = group.services, timedelta(hours=1)
    there = datetime.now(UTC) - 3 * hour
    quiet = (there - hour).time(), (there + hour).time()
    kinds, digest_at = {"email": ("whisper", "digest")}, (there + 5 * hour).time()
    await services.channels.choose(
        group["Ana"].login, Choices(kinds, "Etc/GMT+3", quiet, digest_at)
    )
    await say(group["Marta"], "@Ana, mira\n/pedir Ana: 2d6\n/susurro Ana: ven")
    await clock.pass_time(services, 3_000)
    assert box.letters == []
    await clock.pass_time(services, 700)
    assert bodies(box) == ["Marta whispered to you"]
    for hours in (4, 24):
        await clock.pass_time(services, hours * 3_600)
        [letter] = box.letters
        assert bodies(box) == ["La cripta: Ana has a roll to make, 4 unread posts"]
    token = letter["List-Unsubscribe"].rstrip(">").rpartition("/")[2]
    with pytest.raises(Refusal, match="not valid"):
        await services.channels.stop(token.replace("email", "push"))
    await services.channels.stop(token)
    await say(group["Marta"], "/susurro Ana: ven")
    await clock.pass_time(services, 24 * 3_600)
    assert box.letters == []


def test_quiet_hours_follow_the_clocks_when_they_change():
    def at(*parts):
        return int(datetime(2027, *parts, tzinfo=UTC).timestamp() * 1000)

    night = Choices(zone="Europe/Madrid", quiet=(time(23), time(8)))
    assert night.quiet_until(at(3, 27, 21, 59)) is None
    assert night.quiet_until(at(3, 27, 22, 0)) == at(3, 28, 6, 0)
    assert night.quiet_until(at(3, 28, 6, 0)) is None
    assert night.quiet_until(at(10, 30, 23, 0)) == at(10, 31, 7, 0)


@pytest.mark.parametrize(
    "typed", ["", "ana", "a@b", "a@b.c\nBcc: x@y.z", "a@b.c, d@e.f", "<a@b.c>"]
)
def test_what_is_no_single_address_is_refused(typed):
    with pytest.raises(Refusal, match="e-mail address"):
        valid_address(typed)


async def test_the_owner_is_told_what_is_wrong_and_the_password_stays_put(
    tmp_path, certificate, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG, "tirada")
    with mailbox(certificate) as box:
        async with services_on(None, tmp_path) as services:
            setup, owner = services.mail_setup, (await gather(services, players=()))["Marta"].login

            async def test_with(**changes):
                await setup.set_server(owner, replace(box.server, **changes))
                await setup.send_test(owner, "marta@example.org")

            with pytest.raises(Refusal, match="certificate is not trusted"):
                await test_with()
            monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
            await test_with(password="")
            assert len(box.letters) == 1
            for changes, cause in (
                ({"password": "", "host": "127.0.0.1"}, "typed again"),
                ({"security": "none"}, "not sent unencrypted"),
                ({"security": "tls"}, "does not take that encryption"),
                ({"password": "wrong"}, "refuses that user"),
            ):
                with pytest.raises(Refusal, match=cause):
                    await test_with(**changes)
            assert (await setup.server(owner)).password == ""
    assert SECRET not in "".join(it.getMessage() for it in caplog.records if "tirada" in it.name)
