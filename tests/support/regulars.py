"""People who keep their accounts from test to test, and get to a new table by the shortest way.

They post the same forms that the pages would, without the time that drawing those takes.
"""

import re

import httpx

from tests.support.people import PASSWORD
from tests.support.servers import PATIENCE

TABLE_NAME = "The crypt"


class Regulars:
    def __init__(self, server):
        self.server = server
        self._sessions = {}  # by name: their cookies
        self._tables = []

    def open_table(self, gm, game):
        if gm.name not in self._sessions:
            self._sign_up(gm.name, self.server.owner_link)
        created = self._post(gm.name, "/", name=TABLE_NAME, game=game)
        self._tables.append((gm.name, created.headers["location"]))
        return self._arrive(gm)

    def seat(self, player):
        """At the last table that was opened, by a link that is then revoked."""
        gm, table = self._tables[-1]
        self._post(gm, f"{table}/invitations", role="player")
        links = self._request("GET", gm, f"{table}/invitations").text
        [token] = re.findall(r'value="http[^"]+/join/([^"]+)"', links)
        if player.name in self._sessions:
            self._post(player.name, f"/join/{token}", name=player.name)
        else:
            self._sign_up(player.name, f"/join/{token}")
        self._post(gm, f"{table}/invitations/revoke", token=token)
        return self._arrive(player)

    def delete_tables(self):
        while self._tables:
            gm, table = self._tables.pop()
            self._post(gm, f"{table}/delete", name=TABLE_NAME)

    def _arrive(self, person):
        url, cookies = self.server.url, self._sessions[person.name].items()
        person.context.add_cookies(
            [
                {"name": name, "value": value, "url": url, "httpOnly": True}
                for name, value in cookies
            ]
        )
        person.page.goto(url + self._tables[-1][1])
        return person.connected()

    def _sign_up(self, who, link):
        self._sessions[who] = dict(self._post(who, link, name=who, password=PASSWORD).cookies)

    def _post(self, who, path, **form):
        response = self._request("POST", who, path, form)
        assert response.status_code == 303, response.text
        assert not response.headers["location"].startswith("/login"), f"{who} was logged out"
        return response

    def _request(self, method, who, path, form=None):
        return httpx.request(
            method,
            httpx.URL(self.server.url).join(path),
            data=form,
            cookies=self._sessions.get(who),
            headers={"Accept-Language": "en"},
            timeout=PATIENCE,
            trust_env=False,
            verify=False,  # there is no TLS, and loading the certificates is slow
        )
