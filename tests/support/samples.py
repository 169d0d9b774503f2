import json
import os
from base64 import urlsafe_b64encode
from io import BytesIO

from PIL import Image


def picture_file(format="PNG", size=(40, 30), mode="RGB", color=0, **options):
    file = BytesIO()
    Image.new(mode, size, color).save(file, format, **options)
    return file.getvalue()


class Browser:
    """The keys with which a browser subscribes to Web Push."""

    def __init__(self):
        from cryptography.hazmat.primitives.asymmetric import ec
        from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

        self._key, self._secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        public = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.keys = [urlsafe_b64encode(it).decode().rstrip("=") for it in (public, self._secret)]

    def read(self, body):
        import http_ece

        return json.loads(http_ece.decrypt(body, private_key=self._key, auth_secret=self._secret))
