"""A seeded member, who uses a running server over HTTP and is timed at it."""

import time

import httpx

from tirada.server.common.sources import new_id

_PATIENCE = 600


class Member:
    def __init__(self, server, seat):
        self.table_id = seat.table_id
        headers = {**seat.headers, "Origin": server.url}
        self._client = httpx.Client(
            base_url=server.url, headers=headers, timeout=_PATIENCE, trust_env=False
        )

    def page(self, path="", **query):
        return self._client.get(f"/t/{self.table_id}{path}", params=query).raise_for_status().text

    def say(self, text):
        return self._post(f"/tables/{self.table_id}/commands", json={"id": new_id(), "text": text})

    def search(self, word):
        if "<mark" not in self.page("/search", words=word):
            raise SystemExit(f"The search for {word} found nothing.")

    def upload(self, picture):
        self._post(f"/tables/{self.table_id}/pictures", content=picture)

    def import_table(self, archive):
        """They go on at the new table."""
        self.table_id = self._post("/archives", content=archive)["id"]

    def _post(self, path, **body):
        return self._client.post(f"/api/v1{path}", **body).raise_for_status().json()


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start
