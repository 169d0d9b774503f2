"""Whatever is written fits in a service's messages and rates."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.chats.discord import Discord
from tests.support.chats.service import length
from tirada.bridges.common import pace
from tirada.bridges.common.pieces import emphasised, split
from tirada.bridges.discord import markup as discord

BITS = [
    "a",
    " ",
    "\n",
    "*",
    "**",
    "_",
    "\\",
    "@",
    "😀",
    "`",
    "1. ",
    "https://a.b/c_d ",
    "<",
    "*b* ",
]
texts = st.lists(
    st.tuples(st.sampled_from(BITS), st.sampled_from([1, 1, 3, 900])), max_size=12
).map(lambda runs: "".join(bit * times for bit, times in runs))


@settings(max_examples=60)
@given(texts)
def test_each_piece_fits_and_no_letter_is_lost(text):
    from tirada.bridges.telegram import markup as telegram  # aiogram takes seconds to load

    spans = list(emphasised(text))
    for size, write, longest in (
        (discord.SIZE, discord.content_of, 2000),
        (telegram.SIZE, lambda piece: telegram.text_of(piece)[0], 4096),
    ):
        pieces = split(spans, size)
        assert all(0 < length(write(piece).strip()) <= longest for piece in pieces)
        kept = "".join(span.text for piece in pieces for span in piece.spans)
        assert "".join(kept.split()) == "".join("".join(span.text for span in spans).split())


def test_discord_reads_no_markup_in_what_people_write():
    text = "# a\n- b\n1. c\n> d\n-# e ||f|| ~~g~~ `h` [i](j) <t:1> <@&2> \\"
    [piece] = split(emphasised(text), discord.SIZE)
    assert discord.content_of(piece) == (
        "\\# a\n\\- b\n1\\. c\n\\> d\n\\-\\# e \\|\\|f\\|\\| \\~\\~g\\~\\~ \\`h\\` \\[i\\](j)"
        " \\<t:1\\> \\<@\u200b&2\\> \\\\"
    )
    assert Discord().readable(discord.content_of(piece)) == text


@pytest.mark.anyio
async def test_a_group_gets_one_message_a_second_and_twenty_a_minute(monkeypatch):
    from tirada.bridges.telegram import bot

    clock = SimpleNamespace(now=100.0)

    async def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pace, "asyncio", SimpleNamespace(sleep=sleep))
    group, sent = pace.Pace(bot.IN_A_CHAT, bot.IN_A_GROUP), []
    for _ in range(50):
        await group.take()
        sent.append(clock.now)
    for count, seconds in ((1, 1), (20, 60)):
        assert min(b - a for a, b in zip(sent, sent[count:], strict=False)) >= seconds
    assert sent[-1] - sent[0] < 150
