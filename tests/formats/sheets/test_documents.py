"""Sheets in Excel, OpenDocument, Word and PDF files."""

from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from tests.formats.sheets.making import Pdf, open_document, word, workbook
from tests.formats.sheets.reading import omitted, read, understood
from tirada.formats.sheets import office
from tirada.language import Refusal

ROWS = [["Nombre", "Ilune"], ["Tribu", "Señores del Norte"], ["Percepción", 4], ["Pelea", 2]]
UNDERSTOOD = ["Perception 4", "Brawl 2", "Tribe Señores del Norte"]


def printed(rows, **options):
    pdf = Pdf(**options)
    for line, (name, value) in enumerate(rows, 1):
        pdf.print(50, 20 * line, name).print(200, 20 * line, str(value))
    return pdf.saved()


@pytest.mark.parametrize(
    "make",
    [
        lambda: workbook({"Ficha": ROWS}),
        lambda: workbook({"Ficha": [[], *([None, *row] for row in zip(*ROWS, strict=True))]}),
        lambda: workbook({"Datos": ROWS[:2], "Rasgos": [["Rasgo", "Valor"], *ROWS[2:]]}),
        lambda: workbook({"Ficha": ROWS, "Costes": [["Pelea", 5]]}, hidden=["Costes"]),
        lambda: open_document("spreadsheet", ROWS),
        lambda: open_document("text", "Ilune", "Tribu: Señores del Norte", ROWS[2:]),
        lambda: word("Ilune", [["Rasgo", "Valor"], *ROWS[2:]], "Tribu:\tSeñores del Norte"),
        lambda: word(ROWS[:2], [["Percepción\nPelea", "●●●●○\n●●○○○"]]),
        lambda: printed(ROWS),
        lambda: printed(ROWS, encrypt=StandardEncryption("", "the publisher's", canModify=0)),
    ],
    ids=[
        *("xlsx", "xlsx columns", "xlsx tabs", "xlsx hidden tab", "ods", "odt", "docx"),
        *("docx long cells", "pdf", "pdf locked for editing"),
    ],
)
def test_the_same_sheet_in_each_format(make):
    found = read(make())
    assert (found.name, understood(found), omitted(found)) == ("Ilune", UNDERSTOOD, {})


def test_a_spreadsheets_ticks_are_dots_and_a_date_is_no_value():
    rows = [["Fuerza", True, True, True, False, False], ["Voluntad", date(2024, 3, 5)]]
    found = read(workbook({"Ficha": rows}))
    assert (understood(found), list(omitted(found))) == (["Strength 3"], ["Voluntad 2024-03-05"])


def test_a_workbooks_cover_is_no_name_and_a_tab_in_a_cell_moves_no_column():
    rows = [["Notas", "Fuerza", "Pelea"], ["zurda\talta", 3, 2]]
    found = read(workbook({"Portada": [["Campaña de otoño"]], "Ficha": rows}))
    assert (found.name, understood(found)) == (None, ["Strength 3", "Brawl 2", "Notes: zurda alta"])


@pytest.mark.parametrize(
    ("values", "expected"),
    [("324", ["Strength 3", "Dexterity 2", "Brawl 4"]), (" 24", [])],
    ids=["all", "one missing"],
)
def test_printed_values_beside_their_columns_are_never_shifted(values, expected):
    pdf = Pdf().print(50, 20, "Sigilo 1")
    for column, name in enumerate(("Fuerza", "Destreza", "Pelea")):
        pdf.print(50 + 100 * column, 40, name).print(130 + 100 * column, 55, values[column])
    assert understood(read(pdf.saved())) == [*expected, "Stealth 1"]


def test_a_typewritten_pdf_with_bullets():
    pdf = Pdf()
    pdf.canvas.setFont("Courier", 10)
    pdf.print(50, 40, "Tribu: Hijos de Gaia    Raza: lupus").print(50, 60, "•")
    found = read(pdf.print(80, 60, "Pelea 2").saved())
    assert understood(found) == ["Brawl 2", "Breed lupus", "Tribe Hijos de Gaia"]


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def control(text, properties=""):
    content = f"<w:sdtContent>{run(text)}</w:sdtContent>"
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr>{content}</w:sdt>"


def old_field(inside):
    return f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{inside}</w:ffData></w:fldChar></w:r>'


def test_a_filled_word_form():
    ticked = old_field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')
    unticked = old_field('<w:checkBox><w:default w:val="0"/></w:checkBox>')
    entries = '<w:listEntry w:val="metis"/><w:listEntry w:val="lupus"/>'
    found = read(
        word(
            run("Fuerza: ") + control("3"),
            run("Destreza ") + "".join(map(control, "☒☒☒☒☐")),
            run("Pelea ") + ticked * 2 + unticked * 3,
            run("Sigilo ") + f"<w:del>{run('1')}</w:del><w:ins>{run('2')}</w:ins>",
            run("Raza: ") + old_field(f'<w:ddList><w:result w:val="1"/>{entries}</w:ddList>'),
            run("Tribu: ") + control("Escribe aquí", "<w:showingPlcHdr/>"),
        )
    )
    assert understood(found) == ["Strength 3", "Dexterity 4", "Brawl 2", "Stealth 2", "Breed lupus"]


def test_a_filled_open_document_form():
    controls = (
        '<form:text form:id="a" form:current-value="Fianna"/>'
        '<form:checkbox form:id="b" form:current-state="checked"/><form:checkbox form:id="c"/>'
    )
    a, b, c = (f'<draw:control draw:control="{id}"/>' for id in "abc")
    document = open_document(
        "text",
        f"<office:forms><form:form>{controls}</form:form></office:forms>",
        f"<text:p>Tribu: {a}</text:p>",
        f"<text:list><text:list-item><text:p>Pelea{b}{b}{c}</text:p></text:list-item></text:list>",
    )
    assert understood(read(document)) == ["Brawl 2", "Tribe Fianna"]


def test_a_filled_pdf_form_is_read_by_where_its_fields_stand():
    pdf = Pdf().print(50, 40, "Nombre:").field(110, 40, "Text1", "Ilune")
    pdf.print(220, 40, "Raza:").field(270, 40, "Text2", "Lupus")
    pdf.print(380, 40, "Tribu:").field(420, 40, "Text3", "Hijos de Gaia")
    pdf.print(50, 80, "Fuerza__________").field(95, 80, "Text4", "").dots(170, 80, 3)
    pdf.print(300, 80, "Pelea").field(340, 80, "Text5", "garras").dots(420, 80, 4)
    pdf.print(50, 100, "Destreza").dots(170, 100, 5).field(300, 100, "Text6", "").dots(420, 100, 0)
    pdf.field(50, 120, "Text7", "Sigilo").dots(170, 120, 1)
    pdf.print(90, 160, "Gloria").print(290, 160, "Rabia").print(450, 160, "Herido")
    pdf.dots(500, 160, 0, of=1).dots(50, 176, 2, of=10).dots(250, 176, 6, of=10)
    pdf.dots(250, 192, 1, of=10)
    pdf.print(50, 240, "Objeto:").field(100, 240, "Text8", "Cuchillo")
    pdf.print(200, 240, "Gnosis:").field(250, 240, "Gnosis", "7")
    found = read(pdf.saved())
    assert found.name == "Ilune"
    assert understood(found) == [
        *("Strength 3", "Dexterity 5", "Brawl 4", "Stealth 1", "Rage 6", "Glory 2"),
        *("Breed lupus", "Tribe Hijos de Gaia", "Specialty Brawl garras"),
    ]


def test_a_fields_name_counts_only_where_no_label_is_printed():
    pdf = Pdf().field(50, 40, "Strength", "3").field(150, 40, "attributes.dexterity", "4")
    pdf.dots(50, 80, 2, name="Pelea-").print(50, 120, "Sigilo").field(100, 120, "Alertness", "1")
    assert understood(read(pdf.saved())) == ["Strength 3", "Dexterity 4", "Brawl 2", "Stealth 1"]


def test_dots_that_may_have_a_drawn_one_before_them_are_not_counted():
    found = read(
        Pdf().print(50, 40, "Fuerza").dots(150, 40, 2, of=4).print(50, 60, "Pelea 2").saved()
    )
    assert understood(found) == ["Brawl 2"]
    assert ["more than one way" in each for each in omitted(found).values()] == [True]


def zipped(files):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def book(pages):
    pdf = Pdf()
    for _ in range(pages):
        pdf.print(50, 50, "Fuerza 3").canvas.showPage()
    return pdf.saved()


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"%PDF-1.7 Fuerza 3", "damaged"),
        (lambda: workbook({"Ficha": ROWS})[:-200], "damaged"),
        (lambda: zipped({"word/document.xml": "<"}), "damaged"),
        (lambda: zipped({"photo.txt": "Fuerza 3"}), "not a text file"),
        (lambda: zipped({"word/document.xml": bytes(51 << 20)}), "limit of 50 MB"),
        (lambda: printed(ROWS, encrypt="a password"), "has a password"),
        (lambda: Pdf().saved(), "only pictures"),
        (lambda: book(21), "20 pages"),
        (lambda: rb"{\rtf1 Fuerza 3}", "Save it as .docx"),
        (lambda: workbook({"Ficha": []}), "No trait"),
    ],
)
def test_files_that_are_refused(make, reason):
    with pytest.raises(Refusal, match=reason):
        read(make())


def test_a_small_workbook_that_spans_every_cell_is_refused():
    corners = [["Fuerza", 3], *[[]] * 500_000, {"XFD": 1}]
    with pytest.raises(Refusal, match="too complex"):
        read(workbook({"Ficha": corners}))


def test_a_document_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(office, "MOST_SECONDS", 0)
    with pytest.raises(Refusal, match="longer than the limit"):
        read(word("Fuerza 3"))
