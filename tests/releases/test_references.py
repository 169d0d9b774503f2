"""The log holds each roll once, however many records point at it."""

from tests.support.tabletop import Table
from tirada.table.model import codec
from tirada.table.model.state import State, evolve


def test_a_roll_is_stored_once_and_replays_whole():
    table = Table("cthulhutech", "Ana", "Bruno")
    for line in ("/tiro 3d10 (saltar)", "/secreta 2d10 (espiar)", "/suma 1d6"):
        table.say("Ana", line)
    table.say("Bruno", "/tiro 1d10 contra Ana: 1d10 (pulso)")
    stored = b"".join(map(codec.encode, table.log))
    assert stored.count(b'"kind":"framewerk"') == 4

    table.say("Bruno", "/drama")
    table.say("Marta", "/deshacer")
    table.say("Marta", "/deshacer")
    replayed = State(table.state.game)
    for entry in table.log:
        replayed = evolve(replayed, codec.decode_entry(codec.encode(entry)))
    assert replayed == table.state


def test_a_snapshot_of_an_earlier_format_is_still_read():
    table = Table("werewolf", "Ana")
    table.say("Ana", "/tiro 5")
    data = codec.encode_state(table.state)
    earlier = data.replace(b'{"format":%d,' % codec.FORMAT, b'{"format":1,')
    assert earlier != data
    assert codec.decode_state(table.state.game, earlier) == table.state
