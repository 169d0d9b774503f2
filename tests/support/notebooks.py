"""One person's use of a table's notebook, through the API."""

from io import BytesIO
from zipfile import ZipFile


class Pages:
    def __init__(self, table, name):
        self.http, self.api = table[name].http, table.api

    def _ask(self, method, path, **options):
        response = self.http.request(method, self.api + path, **options)
        assert response.status_code < 300, response.text
        return response

    def create(self, title, text="", **more):
        return self._ask("POST", "/pages", json={"title": title, "text": text, **more}).json()["id"]

    def text(self, id):
        return self._ask("GET", f"/pages/{id}").json()["text"]

    def change(self, id, **edit):
        return self._ask("PATCH", f"/pages/{id}", json=edit).json()

    def rewrite(self, id, old, new):
        base = self.text(id)
        assert old in base
        return self.change(id, base=base, text=base.replace(old, new))

    def remove(self, id, part=""):
        self._ask("DELETE", f"/pages/{id}{part}")

    def versions(self, id):
        return [each["text"] for each in self._ask("GET", f"/pages/{id}/versions").json()]

    def listed(self, words=""):
        return {
            it["title"]: it for it in self._ask("GET", "/pages", params={"words": words}).json()
        }

    def export(self):
        return self._ask("GET", "/notebook").content

    def bring_in(self, data, **query):
        return self._ask("POST", "/notebook", content=data, params=query).json()


def zipped(files):
    with ZipFile(data := BytesIO(), "w") as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return data.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}
