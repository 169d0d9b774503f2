"""Pointing the real libraries at a stand-in. As a program, it is `tirada` with that done."""

import os


def point_at(name, url, change=setattr):
    if name == "telegram":
        from aiogram.client.telegram import TelegramAPIServer

        from tirada.bridges.telegram import bot

        change(bot, "SERVER", TelegramAPIServer.from_base(url))
    else:
        import discord
        from yarl import URL

        from tirada.bridges.discord import bot

        change(discord.http.Route, "BASE", f"{url}/api")
        change(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", URL(url))
        change(bot, "PICTURE_HOSTS", (f"{url}/cdn/",))


if __name__ == "__main__":
    from tirada.cli import main

    point_at(*os.environ["STAND_IN"].split())
    main()
