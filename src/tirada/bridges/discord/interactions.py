"""Slash commands and buttons. Each is acknowledged at once, and answered to its user alone."""

from collections.abc import Sequence
from functools import partial

import discord
from discord import app_commands

from tirada.bridges.common.commands import Listed, language_of, listed
from tirada.bridges.common.pieces import Piece
from tirada.bridges.common.service import Listener, Origin, private
from tirada.bridges.discord import markup
from tirada.bridges.discord.calls import calling
from tirada.language import Language, phrase, say

_LONGEST = 100  # of a description or a suggestion
_MOST_SUGGESTIONS = 25
_NEED_NO_TEXT = {"answer", "sheet", "defend", "ct.drama", "next", "help", "options", "notebook"}


def command_tree(client: discord.Client, listener: Listener) -> app_commands.CommandTree:
    """Under their names in both languages, and `/tirada` for any line at all."""
    tree = app_commands.CommandTree(client)
    commands = {each.name: each for language in Language for each in listed(language)}
    about = " · ".join(say(phrase("bridge.about.any"), language) for language in Language)
    for each in (*commands.values(), Listed("", "tirada", about)):
        tree.add_command(_command(each, listener))
    return tree


def _command(
    listing: Listed, listener: Listener
) -> app_commands.Command[app_commands.Group, ..., None]:
    async def run(interaction: discord.Interaction, text: str) -> None:
        await interaction.response.defer(ephemeral=True)
        line = f"/{listing.name} {text}" if listing.key else text
        await listener.commanded(_origin(interaction), line, partial(_respond, interaction))

    async def run_bare(interaction: discord.Interaction, text: str = "") -> None:
        await run(interaction, text)

    async def complete(
        interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        found = await listener.suggestions(_origin(interaction), listing.key, typed[: _LONGEST + 1])
        # Enter takes the first, which must not change what was typed.
        texts = [
            it
            for it in dict.fromkeys([typed, *found])
            if len(it.strip()) > 0 and len(it) <= _LONGEST
        ]
        return [app_commands.Choice(name=it, value=it) for it in texts[:_MOST_SUGGESTIONS]]

    about = listing.about
    about = about if len(about) <= _LONGEST else about[: _LONGEST - 1] + "…"
    command: app_commands.Command[app_commands.Group, ..., None]
    callback = run_bare if listing.key in _NEED_NO_TEXT else run
    command = app_commands.Command(name=listing.name, description=about, callback=callback)
    if listing.key != "link":
        command.autocomplete("text")(complete)
    return command


async def press(interaction: discord.Interaction, listener: Listener) -> None:
    if interaction.type is discord.InteractionType.component:
        await interaction.response.defer()
        data = str(dict(interaction.data or {}).get("custom_id", ""))
        await listener.pressed(_origin(interaction), data, partial(_respond, interaction))


def _origin(interaction: discord.Interaction) -> Origin:
    user = str(interaction.user.id)
    chat = str(interaction.channel_id) if interaction.guild_id else private(user)
    title = getattr(interaction.channel, "name", None) or ""
    return Origin(chat, user, interaction.id, language_of(interaction.locale.value), title)


async def _respond(interaction: discord.Interaction, pieces: Sequence[Piece]) -> None:
    for piece in pieces:
        with calling():
            content, view = markup.content_of(piece), markup.view_of(piece)
            await interaction.followup.send(content, view=view, ephemeral=True)
