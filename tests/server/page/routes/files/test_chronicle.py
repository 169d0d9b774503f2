"""Chronicles of one campaign, from a real server, for each kind of viewer."""

import asyncio
import re
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from tests.secrets.prying import text_of
from tests.server.page.test_accessibility import findings
from tests.support.groups import PASSWORD, gather, say, services_on
from tests.support.people import DESKTOP, button
from tests.support.samples import picture_file
from tests.support.servers import Server
from tirada.table.model.records import Scene

STORY = "Luna; rota <i>/..\\ñ"
FOR_ALL = {"cold wind", "river", "Dawn"}
FOR_KERR = FOR_ALL | {"Behind you"}
FOR_ANA = FOR_ALL | {"Cellar", "cellar talk", "own doubt"}
FOR_THE_GM = FOR_KERR | FOR_ANA | {"ambush", "Stalker"}


async def play(folder):
    async with services_on(f"sqlite:///{folder}/tirada.db", folder) as services:
        group = await gather(services, "werewolf")
        marta, ana, kerr = group["Marta"], group["Ana"], group["Kerr"]
        pictures = {}
        for name, size in (("open", (40, 30)), ("whispered", (30, 40)), ("face", (50, 50))):
            id = await services.pictures.upload(marta, name, picture_file(size=size))
            stored = await services.pictures.shown(marta, id)
            pictures[name] = SimpleNamespace(id=id, text=b64encode(stored.data).decode())
        await say(marta, f"/story {STORY}\n/scene Forest\nA cold wind.")
        await say(marta, f"/as Ana: /portrait img:{pictures['face'].id}")
        await say(marta, f"/picture img:{pictures['open'].id} The map")
        await say(marta, f"/whisper Kerr: /picture img:{pictures['whispered'].id}")
        await say(marta, "/whisper Kerr: Behind you")
        await say(marta, "/private 3 # ambush")
        await say(marta, "/npc Stalker: hidden, Strength 3\n/as Stalker: I wait")
        await say(ana, "/sheet Strength 3\n/roll Strength # river\n/ooc pizza")
        await say(ana, "/private 2 # own doubt")
        cellar = (await say(marta, "/parallel Cellar: hidden Ana")).go_to
        for number in range(3):
            await say(ana, f"cellar talk {number}", cellar)
            await say(kerr, "\n".join(f"/me walks {number * 20 + n}." for n in range(20)))
        [typo] = (await say(ana, "<script>tpyo")).posts
        await say(ana, f"/edit #{typo.id} <script>typo")
        [regret] = (await say(kerr, "regret")).posts
        await say(marta, f"/remove #{regret.id}")
        await say(marta, "/episode end\n/story Second\nDawn")
        return SimpleNamespace(
            path=f"/t/{group.table_id}/chronicle",
            members={name: session.member.id for name, session in group.sessions.items()},
            scenes={each.name: each.id for each in marta.state.all(Scene).values()},
            pictures=pictures,
        )


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chronicle") / "data"
    with ThreadPoolExecutor(1) as thread:  # this one may be running Playwright's event loop
        campaign = thread.submit(asyncio.run, play(folder)).result()
    campaign.server = server = Server(folder).start()
    with ExitStack() as stack:
        stack.callback(server.stop)
        clients = {}
        for name in campaign.members:
            clients[name] = stack.enter_context(httpx.Client(base_url=server.url, timeout=60))
            clients[name].post("/login", data={"name": name, "password": PASSWORD})
        campaign.get = lambda name, viewer=None, **params: clients[name].get(
            campaign.path, params={"as": campaign.members.get(viewer, viewer), **params}
        )
        yield campaign
    assert "Traceback" not in server.log, server.log


@pytest.mark.parametrize("format", ["html", "md", "epub"])
@pytest.mark.parametrize(
    ("asker", "viewer", "expected"),
    [
        ("Marta", None, FOR_THE_GM),
        ("Marta", "Ana", FOR_ANA),
        ("Marta", "Kerr", FOR_KERR),
        ("Marta", "everyone", FOR_ALL),
        ("Ana", None, FOR_ANA),
        ("Ana", "everyone", FOR_ALL),
        ("Kerr", "Kerr", FOR_KERR),
    ],
)
def test_it_holds_only_what_its_viewer_may_see(campaign, format, asker, viewer, expected):
    text = text_of(campaign.get(asker, viewer, part="table", format=format, bookkeeping=True))
    assert {words for words in FOR_THE_GM if words in text} == expected
    assert not re.search("regret|tpyo|<script|<i>/", text)
    if format == "epub":  # the map and Ana's portrait, and what Kerr was shown
        assert text.count('<item id="picture-') == 2 + ("Behind you" in expected)
    if format == "html":
        assert campaign.pictures["open"].text in text
        assert (campaign.pictures["whispered"].text in text) == ("Behind you" in expected)


def test_a_player_is_first_offered_what_is_safe_to_share(campaign):
    viewers = re.search(r'name="as">(.*?)</select>', campaign.get("Ana").text, re.DOTALL)[1]
    assert re.findall(r'value="(\w*)"', viewers) == ["everyone", ""]


def test_a_player_cannot_borrow_another_view(campaign):
    for viewer in ("Marta", "Ana"):
        assert campaign.get("Kerr", viewer, part="table").status_code == 403


def test_a_hidden_scene_is_neither_offered_nor_told_from_one_that_is_not_there(campaign):
    cellar = campaign.scenes["Cellar"]
    assert cellar in campaign.get("Ana").text
    assert not re.search(f"{cellar}|Cellar", campaign.get("Kerr").text)
    hidden, missing = (campaign.get("Kerr", part=f"scene:{id}") for id in (cellar, "nowhere"))
    assert (hidden.status_code, hidden.text) == (404, missing.text)
    assert campaign.get("Marta", "everyone", part=f"scene:{cellar}").status_code == 404


@pytest.mark.parametrize("part", ["episode:9", "episode:²", "story:", "story:Third", "scene:", "x"])
def test_parts_that_are_not_there(campaign, part):
    assert campaign.get("Marta", part=part).status_code == 404


def test_each_part_and_its_chapters(campaign):
    def chapters(part):
        text = campaign.get("Ana", part=part, format="md").text
        return re.findall("^## (.*)", text, re.MULTILINE), "Dawn" in text

    assert chapters("table") == (["Forest", "Cellar", "Forest"], True)
    assert chapters("episode:1") == chapters(f"story:{STORY}") == (["Forest", "Cellar"], False)
    assert chapters("episode:2") == chapters("story:Second") == (["Forest"], True)
    assert chapters(f"scene:{campaign.scenes['Cellar']}") == (["Cellar"], False)


def test_parallel_scenes_are_told_one_after_another_and_whole(campaign):
    text = campaign.get("Ana", part="table", format="md").text
    told = re.findall(r"walks \d+|cellar talk \d", text)
    assert told == [*(f"walks {n}" for n in range(60)), *(f"cellar talk {n}" for n in range(3))]


def test_off_topic_talk_and_bookkeeping_are_optional(campaign):
    def found(**options):
        text = campaign.get("Ana", part="table", format="md", **options).text
        return re.findall("pizza|edits their", text)

    assert [found(), found(off_topic="on"), found(bookkeeping="on")] == [
        [],
        ["pizza"],
        ["edits their"],
    ]


def test_a_files_name_is_safe_whatever_the_story_is_called(campaign):
    header = campaign.get("Ana", part=f"story:{STORY}").headers["content-disposition"]
    assert header == (
        'attachment; filename="la-cripta-luna-rota-i-n.html";'
        " filename*=UTF-8''La%20cripta%20Luna%20rota%20i%20%C3%B1.html"
    )


@pytest.mark.parametrize("device", [(), (DESKTOP,)], ids=["phone", "desktop"])
def test_a_gm_downloads_one_that_stands_alone(campaign, person, tmp_path, device):
    marta = person("Marta", *device).sign(f"{campaign.server.url}/login")
    page = marta.page
    page.goto(campaign.server.url + campaign.path.removesuffix("/chronicle"))
    marta.connected().from_menu("Export the chronicle")
    page.get_by_label("Which part").select_option(label="Episode 1")
    page.get_by_label("As seen by").select_option(label="Ana")
    assert findings(marta) == []
    with page.expect_download() as download:
        button(page, "Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(file.as_uri())
    expect(page.get_by_role("heading")).to_have_text(["Episode 1", "Forest", "Cellar"])
    expect(page.locator(".post", has_text="river").locator(".hand")).to_be_visible()
    expect(page.get_by_alt_text("The map")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("img.avatar").first).to_have_css("background-image", re.compile("webp"))
    expect(page.locator("script, button")).to_have_count(0)
    assert [url for url in fetched if not url.startswith("data:")] == [file.as_uri()]
    assert findings(marta) == []
