"""Discord's HTTP API and gateway on loopback, with their documented limits."""

import json
import re
import time
from contextlib import suppress
from datetime import UTC, datetime

from aiohttp import web

from tests.support.chats.service import BOT, GROUP, Message, Service, length, until

GUILD, CHANNEL = 7, 500
_MESSAGE_CONTENT, _EPHEMERAL = 1 << 15, 64
_ROOM = {"id": str(CHANNEL), "type": 0, "name": "Los jueves", "position": 0}


def _json(data, status=200, **headers):
    # The library takes no charset after the type.
    headers = {"Content-Type": "application/json", "Via": "1.1 google", **headers}
    return web.Response(body=json.dumps(data), status=status, headers=headers)


def _refuse(status, code):
    return _json({"message": "Refused", "code": code}, status)


def _user(id):
    name = "mesa_bot" if id == BOT else f"user{id}"
    return {"id": str(id), "username": name, "discriminator": "0", "avatar": None, "bot": id == BOT}


def _chat(request):
    id = int(request.match_info["chat"])
    return GROUP if id == CHANNEL else id


class Discord(Service):
    name = "discord"
    token = "MTIzNDU2Nzg5MDEy.GaBcDe.tOkEn-that-must-never-be-seen"
    longest = 2000

    def __init__(self, second=1.0):
        super().__init__()
        self.second = second
        self.sockets = []
        self.commands = {}
        self.picture_host = None
        self.fetched = 0
        self._interactions = {}
        self._suggested = {}
        self._sequence = 0

    def routes(self):
        messages = "/api/channels/{chat}/messages"
        return [
            web.get("/", self._gateway),
            web.get("/api/users/@me", self._me),
            web.get("/api/oauth2/applications/@me", self._application),
            web.put("/api/applications/{id}/commands", self._register),
            web.post("/api/users/@me/channels", self._open_private),
            web.get(messages, self._history),
            web.post(messages, self._write),
            web.patch(messages + "/{id}", self._write),
            web.delete(messages + "/{id}", self._delete),
            web.post("/api/interactions/{id}/{token}/callback", self._acknowledge),
            web.post("/api/webhooks/{id}/{token}", self._follow_up),
            web.get("/{host:cdn|elsewhere}/{id}", self._file),
        ]

    def readable(self, text):
        return re.sub(r"\\(.)|\*|\u200b", lambda it: it[1] or "", text)

    async def say(self, user, text, chat=GROUP, **details):
        message = self.add(chat, user, text, **details)
        await self._dispatch("MESSAGE_CREATE", self._message(message, is_live=True))
        return message

    async def edit(self, message, text):
        message.text, message.edited = text, message.edited + 1
        await self._dispatch("MESSAGE_UPDATE", self._message(message, is_live=True))

    async def delete(self, message):
        del self.messages[message.id]
        await self._dispatch("MESSAGE_DELETE", {"id": str(message.id), **self._where(message.chat)})

    async def press(self, user, message, label):
        await self._interact(
            user, message.chat, 3, {"custom_id": message.keys[label], "component_type": 2}
        )

    async def slash(self, user, name, text, kind=2):
        option = {"name": "text", "type": 3, "value": text, "focused": kind == 4}
        data = {"id": self.commands[name]["id"], "name": name, "type": 1, "options": [option]}
        return await self._interact(user, GROUP, kind, data)

    async def complete(self, user, name, text):
        id = await self.slash(user, name, text, kind=4)
        await until(lambda: id in self._suggested)
        return self._suggested[id]

    async def _interact(self, user, chat, kind, data):
        id = str(self.new_id())
        self._interactions[id] = user, chat, time.monotonic()
        event = {
            "id": id,
            "token": id,
            "type": kind,
            "data": data,
            "version": 1,
            **self._where(chat),
        }
        event |= {"application_id": str(BOT), "attachment_size_limit": 10**7, "locale": "en-GB"}
        member = {"user": _user(user), "roles": [], "flags": 0, "joined_at": None}
        private = {"user": _user(user), "channel": {"id": str(chat), "type": 1}}
        await self._dispatch(
            "INTERACTION_CREATE",
            event | ({"member": member, "channel": _ROOM} if chat == GROUP else private),
        )
        return id

    def _where(self, chat):
        return (
            {"channel_id": str(CHANNEL), "guild_id": str(GUILD)}
            if chat == GROUP
            else {"channel_id": str(chat)}
        )

    def _message(self, message, is_live=False):
        edited = datetime.fromtimestamp(1.8e9 + message.edited, UTC).isoformat()
        data = {"id": str(message.id), "author": _user(message.author), "content": message.text}
        data |= {
            "type": 0,
            "attachments": [],
            "edited_timestamp": edited if message.edited else None,
        }
        data |= {"mentions": [], "mention_roles": [], **self._where(message.chat)}
        if not is_live:
            data.pop("guild_id", None)
        if message.picture:
            address = f"{self.url}/{self.picture_host or 'cdn'}/{message.id}"
            file = {
                "id": "1",
                "size": len(message.picture),
                "filename": "a.png",
                "content_type": "image/png",
            }
            data["attachments"] = [file | {"url": address, "proxy_url": address}]
        if message.reply_to:
            data["message_reference"] = {
                "message_id": str(message.reply_to),
                **self._where(message.chat),
            }
        return data

    async def _dispatch(self, name, data, sockets=None):
        self._sequence += 1
        for socket in sockets or self.sockets:
            with suppress(ConnectionError):
                await socket.send_json({"op": 0, "t": name, "s": self._sequence, "d": data})

    async def _gateway(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        try:
            async for frame in socket:
                sent = frame.json()
                if sent["op"] == 1:
                    await socket.send_json({"op": 11})
                elif sent["op"] == 6:  # no session can be resumed, so history has to be read
                    await socket.send_json({"op": 9, "d": False})
                elif (
                    sent["op"] == 2
                    and sent["d"]["intents"] & _MESSAGE_CONTENT
                    and not self.can_read
                ):
                    await socket.close(code=4014)
                elif sent["op"] == 2:
                    await self._greet(socket)
        finally:
            self.sockets = [each for each in self.sockets if each is not socket]
        return socket

    async def _greet(self, socket):
        ready = {
            "user": _user(BOT),
            "session_id": "1",
            "guilds": [{"id": str(GUILD), "unavailable": True}],
        }
        ready |= {"resume_gateway_url": self.url, "application": {"id": str(BOT), "flags": 0}}
        await self._dispatch("READY", ready, [socket])
        guild = {"id": str(GUILD), "name": "Amigos", "channels": [_ROOM], "unavailable": False}
        await self._dispatch("GUILD_CREATE", guild, [socket])
        self.sockets.append(socket)

    async def _me(self, request):
        return (
            _json(_user(BOT))
            if request.headers["Authorization"] == f"Bot {self.token}"
            else _refuse(401, 0)
        )

    async def _application(self, request):
        data = {"id": str(BOT), "name": "Mesa", "description": "", "icon": None, "owner": _user(1)}
        return _json(data | {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""})

    async def _register(self, request):
        listed = await request.json()
        texts = [it["description"] for each in listed for it in (each, *each["options"])]
        self.check(
            {
                "100 commands": len(listed) <= 100,
                "descriptions": all(0 < len(it) <= 100 for it in texts),
            }
        )
        self.commands = {
            it["name"]: it | {"id": str(self.new_id()), "application_id": str(BOT)} for it in listed
        }
        return _json(list(self.commands.values()))

    async def _open_private(self, request):
        user = int((await request.json())["recipient_id"])
        return _json({"id": str(user), "type": 1, "recipients": [_user(user)]})

    async def _history(self, request):
        after, before = int(request.query.get("after", 0)), int(request.query.get("before", 2**63))
        most = int(request.query["limit"])
        self.check({"100 messages a page": most <= 100})
        found = [
            it
            for it in self.messages.values()
            if it.chat == _chat(request) and after < it.id < before
        ]
        found = found[:most] if "after" in request.query else found[-most:]
        return _json([self._message(it) for it in reversed(found)])

    async def _file(self, request):
        self.fetched += 1
        return web.Response(body=self.messages[int(request.match_info["id"])].picture)

    def _keys(self, body):
        """None if the message breaks a limit."""
        rows = [row["components"] for row in body.get("components", ())]
        keys = {key["label"]: key["custom_id"] for row in rows for key in row}
        ids = [key["custom_id"] for row in rows for key in row]
        rules = {
            "a message's length": 0 < length(body["content"]) <= 2000,
            "five rows of five": len(rows) <= 5 and all(len(row) <= 5 for row in rows),
            "a button's size": all(len(it) <= 80 and len(keys[it]) <= 100 for it in keys),
            "each button's own id": len(set(ids)) == len(ids),
            "a nonce's length": len(body.get("nonce", "")) <= 25,
            "nobody is pinged": body.get("allowed_mentions", {}).get("parse") == [],
        }
        return keys if self.check(rules) else None

    async def _write(self, request):
        chat, form = _chat(request), await request.post()
        body = json.loads(form["payload_json"]) if form else await request.json()
        if chat in self.closed_to:
            return _refuse(403, 50007)
        if wait := self.seconds_to_wait(chat, [(5, 5 * self.second)]):
            return _json({"retry_after": wait + 0.002, "global": False}, 429)
        if (keys := self._keys(body)) is None:
            return _refuse(400, 50035)
        if request.method == "PATCH":
            if (message := self.messages.get(int(request.match_info["id"]))) is None:
                return _refuse(404, 10008)
            message.text, message.keys = body["content"], keys
            return _json(self._message(message))
        same = [it for it in self.from_bot(chat) if it.sent["nonce"] == body["nonce"]]
        if same and body.get("enforce_nonce"):
            return _json(self._message(same[0]))
        picture = form["files[0]"].file.read() if form else None
        message = await self.say(BOT, body["content"], chat, keys=keys, picture=picture, sent=body)
        if self.stall:
            await self.stall.wait()
        return _json(self._message(message))

    async def _delete(self, request):
        message = self.messages.get(int(request.match_info["id"]))
        if message is None or message.chat != _chat(request):
            return _refuse(404, 10008)
        if not (self.may_delete or message.author == BOT):
            return _refuse(403, 50013)
        await self.delete(message)
        return web.Response(status=204)

    async def _acknowledge(self, request):
        id, body = request.match_info["id"], await request.json()
        rules = {"an answer within 3 s": time.monotonic() - self._interactions[id][2] < 3}
        if body["type"] == 5:
            rules["a deferred answer is ephemeral"] = body["data"]["flags"] & _EPHEMERAL
        elif body["type"] == 8:
            self._suggested[id] = texts = [it["value"] for it in body["data"]["choices"]]
            rules["25 short choices"] = len(texts) <= 25 and all(0 < len(it) <= 100 for it in texts)
        self.check(rules)
        return _json({"interaction": {"id": id, "type": 2}})

    async def _follow_up(self, request):
        (user, chat, _), body = (
            self._interactions[request.match_info["token"]],
            await request.json(),
        )
        self.check({"an answer is ephemeral": body.get("flags", 0) & _EPHEMERAL})
        message = Message(self.new_id(), chat, BOT, body["content"], self._keys(body))
        self.answers.append((user, message))
        return _json(self._message(message))
