"""What people see in a browser: pages rendered here, and kept fresh over a socket."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from tirada.language import Refusal
from tirada.server.page import assets
from tirada.server.page.responses import error_page
from tirada.server.page.routes import bridges, home, notebook, seats, table
from tirada.server.page.routes.accounts import (
    account,
    account_removal,
    login,
    notices,
    people,
    returning,
)
from tirada.server.page.routes.files import chronicle, game_file, library, old_logs, sheet_import
from tirada.server.page.socket import connection


def install(app: FastAPI) -> None:
    app.router.add_websocket_route("/t/{table_id}/socket", connection.attend)
    of_the_site = assets, login, returning, home, account, account_removal, notices, people
    of_a_table = table, seats, bridges, sheet_import, library, game_file, chronicle
    for routes in (*of_the_site, *of_a_table, old_logs, notebook):
        app.include_router(routes.router)
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, error_page)
