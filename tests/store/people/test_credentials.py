from tirada.store.db import engines
from tirada.store.people import credentials

YEAR = credentials.SESSION_DAYS * 86_400_000


def test_ended_logins_are_found_among_any_number_that_are_live(engine):
    ids = [f"login{number}" for number in range(2001)]
    with engines.writing(engine) as connection:
        for id in ids:
            credentials.create(connection, id, id, "ana", 0 if id == ids[-1] else YEAR, None)
        assert credentials.ended_among(connection, ids, 1) == set()

        credentials.revoke(connection, "ana", ids[999])

        assert credentials.ended_among(connection, ids, YEAR) == {ids[999], ids[-1]}
