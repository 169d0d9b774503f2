"""Each program's log, as it is written and as it reaches us."""

from io import BytesIO

import pytest

from tests.support import old_logs as samples
from tests.support.old_logs import AT
from tirada.formats.logs import reading, source
from tirada.formats.logs.clocks import DateOrder, zone_named
from tirada.language import Refusal

MIST, ROLL = "La niebla cubre el faro.", "🎲 1d20+3 (14) = 17"
TEN_DAYS = 10 * 24 * 60
EXPECTED = {
    "DISCORD": [
        (0, "Marta", "La niebla cubre el **faro**.", False),
        (2, "Ana", "/tiro 3d6 @Kerr\n📎 mapa.png", False),
        (3, "Dados", "Ana: /roll\n2d6\nTotal: 9", False),
    ],
    "TELEGRAM": [(0, "Marta", MIST, False), (2, "Íñigo", "📎 photo_1.jpg", False)],
    "TELEGRAM_ACCOUNT": [
        (0, "Abuela", "¿Vienes a comer?", False),
        (0, "Marta", MIST, False),
        (2, "Íñigo", "📎 photo_1.jpg", False),
    ],
    "ANDROID": [
        (
            0,
            "Marta",
            f"{MIST}\nDice: nadie contesta.\n[14/3/21, 20:00:00] Otro: esto va pegado",
            False,
        ),
        *[(2, "Íñigo", "¿Subo?", False)] * 2,
    ],
    "IPHONE": [(0, "Marta", MIST, False), (2, "Íñigo", "image omitted", False)],
    "ROLL20": [
        (0, "Marta", MIST, False),
        (1, "Íñigo", ROLL, False),
        (2, "Marta", "Es una trampa", True),
        (3, "Íñigo", ROLL, True),
        (4, "Íñigo", f"Arpón\nataque: [{ROLL}]", False),
    ],
    "ROLL20_DRAWN": [
        (0, "Marta", "La niebla.", False),
        (1, "Marta", "Y el faro.", False),
        (2, "Íñigo", ROLL, False),
        (3, "?", "Es una trampa", True),
        (4, "?", "Corre", True),
    ],
    "FOUNDRY_TEXT": [
        (-TEN_DAYS, "Marta", f"{MIST}\n[3/4/2021, 9:00:00 PM] es una cita", False),
        (2 - TEN_DAYS, "Íñigo", "1d20 + 3 = 14 + 3 = 17", False),
    ],
    "FOUNDRY": [
        (0, "Marta", "La niebla & el faro.", False),
        (1, "Bruma", "Sigilo\n🎲 1d20 + 3 (14) = 17", False),
        (2, "Marta", "Es una trampa", True),
        (3, "Bruma", "ciega\n🎲 1d20 + 3 (14) = 17", True),
        (4, "Marta", "Un cofre\ncon veneno", True),
        (5, "Kerr", "¿Subo, @Ana?", False),
    ],
}


def read(data, order=None, zone="Europe/Madrid"):
    with reading.opened(BytesIO(data.encode() if isinstance(data, str) else data)) as log:
        return log.survey(), list(log.messages(order, zone_named(zone)))


def said(data, **options):
    _, found = read(data, **options)
    return [((at - AT) / 60_000, it.author, it.text, it.secret) for _, _, at, it in found]


def refusal_of(data, **options):
    with pytest.raises(Refusal) as refused:
        read(data, **options)
    return refused.value.phrase.key.removeprefix("log_file.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", EXPECTED)
def test_each_format_is_read(name, encoding):
    assert said(getattr(samples, name).encode(encoding)) == EXPECTED[name]


@pytest.mark.parametrize("name", ["ROLL20", "ROLL20_DRAWN"])
def test_a_page_reads_the_same_wherever_its_pieces_end(name):
    for padding in range(source.CHUNK - 1_000, source.CHUNK, 37):
        page = getattr(samples, name).replace("<body>", "<body>" + " " * padding)
        assert said(page) == EXPECTED[name]


def test_a_survey_tells_what_to_ask():
    survey, _ = read(samples.DISCORD)
    assert (survey.skipped, survey.omitted, survey.needs_zone) == (1, 1, False)
    assert "sin fecha" in survey.omissions[0][0]
    survey, found = read(samples.TELEGRAM_ACCOUNT)
    assert [(it.title, it.private) for it in survey.chats] == [("Abuela", True), ("El faro", False)]
    assert found[1].message.markdown == "La niebla **cubre** el faro."
    assert read(samples.FOUNDRY_TEXT)[0].has_unmarked_secrets
    assert not read(samples.FOUNDRY)[0].has_unmarked_secrets


@pytest.mark.parametrize(
    "header",
    [
        "14/03/2021, 21:05 - ",
        "14/3/21 9:05 p. m. - ",
        "14/3/2021, 9:05\u202fp.\u00a0m. - ",
        "3/14/21, 9:05 pm - ",
        "14.03.21, 21:05 - ",
        "2021-03-14, 21:05 - ",
        "[14/3/21 21:05:00] ",
    ],
)
def test_a_phone_writes_its_dates_in_many_ways(header):
    assert said(f"{header}Ana:\u00a0hola \n") == [(0, "Ana", "hola", False)]


def test_the_order_of_dates_is_never_guessed():
    def chat(*dates):
        return "".join(f"{date}/21, 12:05 a. m. - Ana: hola\n" for date in dates)

    assert refusal_of(chat("3/4", "5/4")) == "which_order"
    assert said(chat("3/4"), order=DateOrder.MDY, zone="utc")[0][0] == -TEN_DAYS - 20 * 60
    assert read(chat("11/3", "12/3", "1/4"))[0].order is DateOrder.DMY
    assert refusal_of(chat("3/4", "13/4"), order=DateOrder.MDY) == "not_mdy"


def test_a_message_keeps_its_id_in_a_longer_export_and_another_zone():
    first = [it.id for it in read(samples.ANDROID)[1]]
    longer = samples.zipped(_chat=f"{samples.ANDROID}15/3/21, 9:00 - Ana: Sí\n", notes="")
    assert len(set(first)) == 3
    assert [it.id for it in read(longer, zone="America/Lima")[1]][:3] == first


@pytest.mark.parametrize(
    "name", ["DISCORD", "TELEGRAM", "TELEGRAM_ACCOUNT", "ROLL20", "ROLL20_DRAWN", "FOUNDRY"]
)
def test_a_cut_file_is_refused(name):
    data = getattr(samples, name).encode()
    assert refusal_of(data[: len(data) * 4 // 5]) == "cut"


def test_wrong_files_are_refused(monkeypatch):
    assert refusal_of("") == "empty"
    assert refusal_of("Fuerza 3\nDestreza 2") == refusal_of('{"name": "Ana"}') == "unknown"
    assert refusal_of(bytes(range(256)) * 9) == "unknown"
    assert refusal_of(samples.discord([])) == "no_messages"
    assert refusal_of(samples.zipped(a="", b="")) == "which_in_zip"
    assert refusal_of(samples.zipped(_chat=samples.ANDROID)[:-30]) == "cut"
    monkeypatch.setattr(source, "MOST_BYTES", 100)
    assert refusal_of(samples.ANDROID) == "too_large"


def test_a_gm_is_not_taken_for_a_character_that_they_spoke_as():
    speakers = [("gm", "Bruma"), ("gm", None), ("ana", "Bruma"), ("ana", "Bruma"), ("ana", None)]
    text = "Abrís @UUID[JournalEntry.a1]{el cofre} despacio"
    log = "\n".join(samples.foundry(str(n), n, *who, text) for n, who in enumerate(speakers))
    assert [it[1] for it in said(log)] == ["Bruma", "?", "Bruma", "Bruma", "Bruma"]
    marks = {it.key: (it.usual_name, it.sample) for it in read(log)[0].speakers}
    assert marks == {"gm": (None, "Abrís el cofre despacio"), "ana": ("Bruma", "")}
    named = f"{log}\n{samples.foundry('x', 9, 'gm', 'Marta', text)}"
    assert [it[1] for it in said(named)][:2] == ["Bruma", "Marta"]


def test_a_drawn_page_gives_who_acts_and_its_inline_rolls():
    tooltip = "Rolling 1d20+3 = (<span class=&quot;basicdiceroll&quot;>14</span>)+3"
    roll = f"<span class='inlinerollresult showtip' title='{tooltip}'>17</span>"
    contents = [
        ("general", f"<span class='by'>Doña Inés:</span>Salto {roll}"),
        ("emote", "Doña Inés cae al agua."),
        ("emote", "Íñigo ríe."),
    ]
    stamp = "<span class='tstamp'>March 14, 2021 9:05PM</span>"
    page = "".join(
        f"<div class='message {kind}' data-messageid='-{n}'>{stamp}{html}</div>"
        for n, (kind, html) in enumerate(contents)
    )
    assert [it[1:3] for it in said(page)] == [
        ("Doña Inés", f"Salto [{ROLL}]"),
        ("Doña Inés", "cae al agua."),
        ("Íñigo", "ríe."),
    ]


def test_a_message_whose_contents_are_not_exported_is_listed():
    dice = samples.discord_message(0, "Dados", "", embeds=[{"footer": {"text": "Total: 9"}}])
    survey, [found] = read(samples.discord([dice, samples.discord_message(1, "Ana", "")]))
    assert (found.message.text, survey.omissions[0][0]) == ("Total: 9", "2021-03-14 20:06 Ana: …")
    survey, _ = read(samples.TELEGRAM.replace('"photo":', '"location":'))
    assert survey.omissions[0][0] == "2021-03-14 21:07 Íñigo: …"
    with pytest.raises(Refusal, match="Its date is impossible"):
        read(samples.foundry("a", 0, "gm", "Marta", "Hola", timestamp=AT // 1000))
