"""Invented logs, laid out as each program writes them."""

import json
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

from tirada.server.old_logs.filing import Choices

EVENING = datetime(2021, 3, 14, 20, 5, tzinfo=UTC)
AT = int(EVENING.timestamp() * 1000)
_ID_DIGITS = "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz"


def discord_message(number, name, content, **more):
    author = {"id": f"90{len(name)}{ord(name[0])}", "name": name.lower(), "nickname": name}
    return {
        "id": str(820_000_000_000_000_000 + number),
        "type": "Default",
        "timestamp": (EVENING + timedelta(minutes=number)).isoformat(),
        "timestampEdited": None,
        "isPinned": False,
        "content": content,
        "author": author | {"discriminator": "0000", "isBot": False, "roles": []},
        **{each: [] for each in ("attachments", "embeds", "stickers", "reactions", "mentions")},
    } | more


def discord(messages):
    channel = {"id": "77", "type": "GuildTextChat", "category": "Rol", "name": "el-faro"}
    whole = {"guild": {"id": "7", "name": "Jueves"}, "channel": channel, "messages": messages}
    return json.dumps(whole | {"messageCount": len(messages)}, indent=2, ensure_ascii=False)


DISCORD = discord(
    [
        discord_message(0, "Marta", "La niebla cubre el **faro**."),
        discord_message(1, "Íñigo", "Joined the server.", type="GuildMemberJoin"),
        discord_message(2, "Ana", "/tiro 3d6 @Kerr", attachments=[{"fileName": "mapa.png"}]),
        discord_message(
            3,
            "Dados",
            "",
            type="20",
            interaction={"name": "roll", "user": {"name": "ana", "nickname": "Ana"}},
            embeds=[{"title": "2d6", "fields": [{"name": "Total", "value": "9"}]}],
        ),
        {"id": "5", "content": "sin fecha"},
    ]
)


def _telegram_message(number, name, text, **more):
    when = {
        "date": f"2021-03-14T21:{5 + number:02}:00",
        "date_unixtime": str(AT // 1000 + 60 * number),
    }
    return {
        "id": number,
        "type": "message",
        **when,
        "from": name,
        "from_id": f"user{name}",
        "text": text,
    } | more


_GROUP = {
    "name": "El faro",
    "type": "private_group",
    "id": 41,
    "messages": [
        _telegram_message(
            0, "Marta", ["La niebla ", {"type": "bold", "text": "cubre "}, "el faro."]
        ),
        _telegram_message(1, None, "", type="service", action="invite_members"),
        _telegram_message(2, "Íñigo", "", photo="photos/photo_1.jpg"),
    ],
}
_PERSONAL = {
    "name": "Abuela",
    "type": "personal_chat",
    "id": 42,
    "messages": [_telegram_message(0, "Abuela", "¿Vienes a comer?")],
}
TELEGRAM = json.dumps(_GROUP, indent=1, ensure_ascii=False)
TELEGRAM_ACCOUNT = json.dumps(
    {
        "about": "…",
        "contacts": {"list": [{"first_name": "Abuela"}]},
        "chats": {"about": "…", "list": [_PERSONAL, {"id": 43, "messages": []}]},
        "left_chats": {"about": "…", "list": [_GROUP]},
    },
    indent=1,
    ensure_ascii=False,
)

ANDROID = """\
14/3/21, 21:04 - Marta cambió el asunto de "Rol" a "Rol: el faro"
14/3/21, 21:05 - Marta: La niebla cubre el faro.
Dice: nadie contesta.
[14/3/21, 20:00:00] Otro: esto va pegado
14/3/21, 21:07 - Íñigo: ¿Subo?
14/3/21, 21:07 - Íñigo: ¿Subo?
"""
IPHONE = (
    "[3/14/21, 9:04:00\u202fPM] El faro: \u200eMessages and calls are end-to-end encrypted.\r\n"
    "[3/14/21, 9:05:00\u202fPM] Marta: La niebla cubre el faro. \u200e<This message was edited>\r\n"
    "\u200e[3/14/21, 9:07:00\u202fPM] ~\u202fÍñigo: \u200eimage omitted\r\n"
)


def zipped(**files):
    packed = BytesIO()
    with ZipFile(packed, "w") as bundle:
        for name, text in files.items():
            bundle.writestr(f"{name}.txt", text)
    return packed.getvalue()


def _firebase_id(minutes):
    at = AT + 60_000 * minutes
    return "".join(_ID_DIGITS[at >> shift & 63] for shift in range(42, -1, -6)) + "abcdefghijkl"


_ROLL = {"total": 17, "rolls": [{"type": "R", "results": [{"v": 14}]}, {"type": "M", "expr": "+3"}]}
_STORED = [
    {"type": "desc", "who": "", "playerid": "-m", "content": "La niebla cubre el faro."},
    {
        "type": "rollresult",
        "who": "Íñigo",
        "playerid": "-i",
        "origRoll": "1d20+3",
        "content": json.dumps(_ROLL),
    },
    {
        "type": "whisper",
        "who": "Marta (GM)",
        "playerid": "-m",
        "target": "-i",
        "content": "Es una trampa",
    },
    {
        "type": "gmrollresult",
        "who": "Íñigo",
        "playerid": "-i",
        "origRoll": "1d20+3",
        "content": json.dumps(_ROLL),
    },
    {
        "type": "general",
        "who": "Íñigo",
        "playerid": "-i",
        "rolltemplate": "default",
        "content": "{{name=Arpón}} {{ataque=$[[0]]}} {{nota=}}",
        "inlinerolls": [{"expression": "1d20+3", "results": _ROLL}],
    },
    {"type": "api", "who": "Marta (GM)", "playerid": "-m", "content": "!oculto"},
]
_PAGES = [{_firebase_id(n): it | {".priority": AT + 60_000 * n} for n, it in enumerate(_STORED)}]
_ENCODED = b64encode(json.dumps(_PAGES, ensure_ascii=False).encode()).decode()
_ROLL20 = """<!DOCTYPE html>
<html><head><title>Chat Log for El faro</title></head>
<body><div id="textchat"><div class="content">
{}
</div></div></body></html>
"""
ROLL20 = _ROLL20.format(f'<script>var msgdata = "{_ENCODED}";</script>')
ROLL20_DRAWN = _ROLL20.format(f"""\
<div class="message general" data-messageid="{_firebase_id(0)}"><div class="spacer"></div>
<span class="tstamp">March 14, 2021 9:05PM</span>
<span class="by">Marta (GM):</span>La <em>niebla</em>.</div>
<div class="message general" data-messageid="{_firebase_id(1)}">Y el faro.</div>
<div class="message rollresult" data-messageid="{_firebase_id(2)}"><span class="by">Íñigo:</span>
<div class="formula">rolling 1d20+3</div>
<div class="formula formattedformula">(<div class="didroll">14</div>)+3</div>
<strong>=</strong><div class="rolled">17</div></div>
<div class="message private whisper" data-messageid="{_firebase_id(3)}">
<span class="by">(To Íñigo):</span>Es una trampa</div>
<div class="message private whisper" data-messageid="{_firebase_id(4)}">Corre</div>""")

FOUNDRY_TEXT = """\
[3/4/2021, 9:07:00 PM] Íñigo
1d20 + 3 = 14 + 3 = 17
---------------------------
[3/4/2021, 9:05:00\u202fPM] Marta
La niebla cubre el faro.
[3/4/2021, 9:00:00 PM] es una cita"""


def foundry(id, minutes, user, alias, content, **more):
    speaker = {"alias": alias, "actor": "a1" if alias == "Bruma" else None}
    usual = {"_id": id, "user": user, "timestamp": AT + 60_000 * minutes, "speaker": speaker}
    return json.dumps(
        usual | {"content": content, "whisper": [], "blind": False} | more, ensure_ascii=False
    )


_FOUNDRY_ROLL = {
    "formula": "1d20 + 3",
    "total": 17,
    "terms": [{"faces": 20, "results": [{"result": 14}]}],
}
FOUNDRY = "\n".join(
    [
        foundry("b", 1, "uA", "Bruma", "17", rolls=[json.dumps(_FOUNDRY_ROLL)], flavor="Sigilo"),
        foundry("a", 0, "uM", "Marta", "borrador"),
        foundry("x", 0, "uM", "Marta", "borrado"),
        foundry("a", 0, "uM", "Marta", "<p>La niebla &amp; el faro.</p><script>x()</script>"),
        json.dumps({"$$deleted": True, "_id": "x"}),
        foundry("c", 2, "uM", "Marta", "Es una trampa", whisper=["uA"]),
        foundry(
            "d", 3, "uA", None, "ciega", roll=json.dumps(_FOUNDRY_ROLL), whisper=["uM"], blind=True
        ),
        foundry("e", 4, "uM", "Marta", 'Un cofre<section class="secret">con veneno</section>'),
        foundry("f", 5, "uK", "Kerr", "¿Subo, @Ana?"),
        "",
    ]
)
FOUNDRY_USERS = {0: "Marta", 1: "Ana", 2: "Kerr"}


async def once(data):
    yield data


async def bring(group, text, speakers=None, for_gms=False, on_progress=lambda *_: None):
    members = {place: group[name].member.id for place, name in (speakers or {}).items()}
    logs, choices = group.services.old_logs, Choices("Faro", {0: for_gms}, members)
    with await logs.receive(once(text.encode())) as file:
        return await logs.keep(group["Marta"], file, choices, on_progress)
