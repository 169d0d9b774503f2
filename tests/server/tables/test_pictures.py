from io import BytesIO
from itertools import product
from pathlib import Path
from random import Random

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from tests.support.groups import say
from tests.support.samples import picture_file
from tirada.language import Refusal
from tirada.server.common.refusals import Forbidden, NotFound
from tirada.server.tables.redrawing import redraw
from tirada.table.model.records import Role

pytestmark = pytest.mark.anyio

# Red on the left and blue on the right, 128 by 64, taken with the phone on its side.
HEIC = (Path(__file__).parent / "samples/turned.heic").read_bytes()


async def viewers(group, picture_id):
    names = []
    for name, session in group.sessions.items():
        try:
            await group.services.pictures.shown(session, picture_id)
        except NotFound:
            continue
        names.append(name)
    return names


async def test_a_picture_obeys_the_posts_that_hold_it(group):
    picture = await group.services.pictures.upload(group["Ana"], "mapa.png", picture_file())
    assert await viewers(group, picture) == ["Ana"]

    await say(group["Ana"], f"/susurro Marta: /imagen img:{picture}")
    assert await viewers(group, picture) == ["Marta", "Ana"]
    for command in ("/imagen", "/retrato"):
        with pytest.raises(Refusal, match="that you uploaded"):
            await say(group["Kerr"], f"{command} img:{picture}")
    assert (await say(group["Kerr"], f"en prosa, img:{picture} es solo texto")).posts

    [post] = (await say(group["Ana"], f"/imagen img:{picture}")).posts
    assert await viewers(group, picture) == ["Marta", "Ana", "Kerr"]
    await say(group["Marta"], f"/borrar #{post.id}")
    assert await viewers(group, picture) == ["Marta", "Ana"]


async def test_a_hidden_characters_portrait_is_hidden_with_it(group):
    picture = await group.services.pictures.upload(group["Marta"], "cara.png", picture_file())
    await say(group["Marta"], f"/pnj Sombra: oculto\n/retrato Sombra: img:{picture}")
    await say(group["Marta"], "/como Sombra: os observo")
    assert await viewers(group, picture) == ["Marta"]

    await say(group["Marta"], "/mostrar Sombra")
    assert await viewers(group, picture) == ["Marta", "Ana", "Kerr"]


async def test_a_photo_is_turned_upright_and_loses_its_metadata(group):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "taken at home"
    photo = picture_file("JPEG", (6000, 300), exif=exif)

    picture = await group.services.pictures.upload(group["Ana"], "foto.jpg", photo)
    kept = await group.services.pictures.shown(group["Ana"], picture)

    assert b"at home" in photo
    assert b"at home" not in kept.data
    assert Image.open(BytesIO(kept.data)).size == (128, 2560)


async def test_a_scan_in_sixteen_bits_keeps_its_greys(group):
    scan = picture_file(mode="I;16", color=0x4040)

    picture = await group.services.pictures.upload(group["Ana"], "mapa.png", scan)
    kept = await group.services.pictures.shown(group["Ana"], picture)

    assert Image.open(BytesIO(kept.data)).getpixel((0, 0)) == pytest.approx((64, 64, 64), abs=2)


async def test_what_is_no_acceptable_picture_is_refused_by_name(group):
    files = {
        "logo.svg": (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG"),
        "empty.png": (b"", "not a JPEG"),
        "cut.png": (picture_file(size=(500, 500))[:200], "damaged"),
        "cut.jpg": (noise("JPEG")[:-300], "damaged"),
        "cut.heic": (HEIC[:-40], "damaged"),
        "vast.png": (picture_file(size=(7200, 7200), mode="1"), "50 megapixels"),
        "heavy.png": (bytes(25 * 1024 * 1024 + 1), "25 MB"),
    }
    for name, (data, reason) in files.items():
        with pytest.raises(Refusal, match=f"{name}.*{reason}"):
            await group.services.pictures.upload(group["Ana"], name, data)
    with pytest.raises(Forbidden):
        spectator = await group.seat("Sol", Role.SPECTATOR)
        await group.services.pictures.upload(spectator, "mapa.png", picture_file())


def noise(format, **options):
    file = BytesIO()
    Image.frombytes("RGB", (64, 48), Random(1).randbytes(64 * 48 * 3)).save(file, format, **options)
    return file.getvalue()


def turned_exif():
    exif = Image.Exif()
    exif[0x0112], exif[0x011A], exif[0x0128], exif[0x010E] = 6, 72.0, 2, "taken at home"
    return exif.tobytes()


@pytest.mark.parametrize("format", ["HEIC", "AVIF"])
def test_a_phones_photo_is_turned_once_and_loses_its_metadata(format):
    flag, avif = Image.new("RGB", (128, 64), "red"), BytesIO()
    flag.paste("blue", (64, 0, 128, 64))
    flag.save(avif, "AVIF", exif=turned_exif())
    photo = HEIC if format == "HEIC" else avif.getvalue()

    kept = redraw(photo)

    drawn = Image.open(BytesIO(kept))
    assert drawn.size == (64, 128)
    assert drawn.getpixel((32, 20)) == pytest.approx((255, 0, 0), abs=10)
    assert drawn.getpixel((32, 108)) == pytest.approx((0, 0, 255), abs=10)
    assert (b"at home" in photo, b"at home" in kept) == (True, False)


def size_redrawn(data):
    return Image.open(BytesIO(redraw(data))).size


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_no_fault_in_its_exif_makes_a_picture_damaged(format):
    exif = turned_exif()
    for place, byte in product(range(6, len(exif)), (0, 1, 2, 5, 7, 255)):
        faulty = picture_file(format, exif=exif[:place] + bytes([byte]) + exif[place + 1 :])
        assert size_redrawn(faulty) in {(40, 30), (30, 40)}


def test_a_photo_with_one_mistyped_tag_is_still_turned_upright():
    resolution_as_text = turned_exif().replace(b"\x01\x1a\x00\x05", b"\x01\x1a\x00\x02")
    assert resolution_as_text != turned_exif()
    assert size_redrawn(noise("JPEG", exif=resolution_as_text, dpi=(72, 72))) == (48, 64)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_needs_no_end_marker(progressive):
    whole = noise("JPEG", progressive=progressive)
    assert redraw(whole[:-2]) == redraw(whole)


def test_a_png_may_hold_a_long_text():
    texts = PngInfo()
    texts.add_text("workflow", "x" * 5_000_000, zip=True)
    assert redraw(noise("PNG", pnginfo=texts)) == redraw(noise("PNG"))
