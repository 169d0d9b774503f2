from io import BytesIO

from PIL import Image


def picture_file(format="PNG", size=(40, 30), mode="RGB", **options):
    file = BytesIO()
    Image.new(mode, size).save(file, format, **options)
    return file.getvalue()
