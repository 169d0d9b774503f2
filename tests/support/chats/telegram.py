"""The Bot API on loopback, with its documented limits."""

import asyncio
import json
import math
import re
from contextlib import suppress

from aiohttp import web

from tests.support.chats.service import BOT, GROUP, Message, Service, length


def _refuse(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description, "parameters": parameters}
    return web.json_response(body, status=status)


def _user(id):
    return {"id": id, "is_bot": id == BOT, "first_name": f"User {id}", "language_code": "en"}


class Telegram(Service):
    name = "telegram"
    token = "123456:tOkEn-that-must-never-be-seen_0123456"
    longest = 4096

    def __init__(self, second=1.0):
        super().__init__()
        self._last_id = 0
        self.second = second
        self.updates = []
        self.polls = 0  # under way
        self.next_update = 5000
        self._arrival = asyncio.Event()
        self._presses = {}

    def routes(self):
        return [
            web.post("/bot{token}/{method}", self._call),
            web.get("/file/bot{token}/{id}", self._file),
        ]

    def readable(self, text):
        return text.replace("\u2060", "")

    async def say(self, user, text, chat=GROUP, **details):
        message = self.add(chat, user, text, **details)
        self.tell(message=self._json(message))
        return message

    async def edit(self, message, text):
        message.text = text
        self.tell(edited_message=self._json(message))

    async def press(self, user, message, label):
        id = str(10**18 + self.new_id())
        self._presses[id] = user
        press = {"id": id, "from": _user(user), "chat_instance": "1", "data": message.keys[label]}
        self.tell(callback_query=press | {"message": self._json(message)})

    def tell(self, **update):
        self.next_update += 1
        self.updates.append({"update_id": self.next_update, **update})
        self._arrival.set()

    def _json(self, message):
        kind = (
            {"type": "supergroup", "title": "Los jueves"}
            if message.chat < 0
            else {"type": "private"}
        )
        data = {"message_id": message.id, "date": 1, "chat": {"id": message.chat, **kind}}
        data |= {
            "from": _user(message.author),
            "caption" if message.picture else "text": message.text,
        }
        if message.picture:
            file = {"file_id": str(message.id), "file_unique_id": "1", "width": 1, "height": 1}
            data["photo"] = [file]
        if message.reply_to:
            data["reply_to_message"] = self._json(self.messages[message.reply_to])
        return data

    async def _file(self, request):
        return web.Response(body=self.messages[int(request.match_info["id"])].picture)

    async def _call(self, request):
        if request.match_info["token"] != self.token:
            return _refuse(401, "Unauthorized")
        method, form = request.match_info["method"], dict(await request.post())
        if method.startswith(("send", "edit")):
            result = await self._write(method, form)
        else:
            result = await getattr(self, f"_{method}")(form)
        is_refusal = isinstance(result, web.Response)
        return result if is_refusal else web.json_response({"ok": True, "result": result})

    async def _getMe(self, form):
        return _user(BOT) | {"username": "mesa_bot", "can_read_all_group_messages": self.can_read}

    async def _setMyCommands(self, form):
        menu = json.loads(form["commands"])
        names = all(re.fullmatch("[a-z0-9_]{1,32}", it["command"]) for it in menu)
        return self.check({"a command's name": names, "100 commands": len(menu) <= 100})

    async def _getUpdates(self, form):
        if self.polls:
            return _refuse(409, "Conflict: terminated by other getUpdates request")
        self.offset = offset = int(form.get("offset", 0))
        self.polls += 1
        try:
            self.updates = [it for it in self.updates if it["update_id"] >= offset]
            self._arrival.clear()
            if not self.updates:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._arrival.wait(), int(form["timeout"]) * self.second)
            return [it for it in self.updates if it["update_id"] >= offset][:100]
        finally:
            self.polls -= 1

    async def _getFile(self, form):
        return {"file_id": form["file_id"], "file_unique_id": "1", "file_path": form["file_id"]}

    async def _answerCallbackQuery(self, form):
        text, user = form.get("text", ""), self._presses[form["callback_query_id"]]
        self.answers.append((user, Message(0, user, BOT, text)))
        return self.check({"200 characters in an alert": length(text) <= 200})

    async def _deleteMessage(self, form):
        message = self.messages.get(int(form["message_id"]))
        if message is None or message.chat != int(form["chat_id"]):
            return _refuse(400, "Bad Request: message to delete not found")
        if message.is_old or not (self.may_delete or message.author == BOT):
            return _refuse(400, "Bad Request: message can't be deleted")
        del self.messages[message.id]
        return True

    async def _write(self, method, form):
        chat = int(form["chat_id"])
        if chat in self.closed_to:
            return _refuse(403, "Forbidden: bot can't initiate conversation with a user")
        limits = [(1, self.second), (20, 60 * self.second)][: 2 if chat < 0 else 1]
        if wait := self.seconds_to_wait(chat, limits):
            return _refuse(429, "Too Many Requests", retry_after=math.ceil(wait))
        form |= json.loads(form.get("media", "{}"))
        text, file = (
            form.get("text") or form.get("caption", ""),
            form.get("photo") or form.get("media"),
        )
        rows = json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", [])
        keys = {key["text"]: key["callback_data"] for row in rows for key in row}
        entities = json.loads(form.get("entities") or form.get("caption_entities") or "[]")
        rules = {
            "a message's length": 0 < length(text.strip()) <= (4096 if "text" in form else 1024),
            "64 bytes of button data": all(len(it.encode()) <= 64 for it in keys.values()),
            "entities within the text": all(
                it["offset"] + it["length"] <= length(text) for it in entities
            ),
            "no markup to parse": "parse_mode" not in form,
            "nobody is pinged": not re.search(r"(?<![\w/])@\w", text),
        }
        if not self.check(rules):
            return _refuse(400, "Bad Request")
        picture = file and form[file.removeprefix("attach://")].file.read()
        if method.startswith("send"):
            message = self.add(chat, BOT, text)
        elif (message := self.messages.get(int(form["message_id"]))) is None:
            return _refuse(400, "Bad Request: message to edit not found")
        elif message.picture and "text" in form:
            return _refuse(400, "Bad Request: there is no text in the message to edit")
        message.text, message.keys, message.picture = text, keys, picture or message.picture
        message.sent = form
        if self.stall:
            await self.stall.wait()
        return self._json(message)
