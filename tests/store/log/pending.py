from tirada.store.log.appends import VersionedState, prepare
from tirada.table.engine import dispatch


def pending(table, name, text, command_id=None, seq=None):
    """An entry decided on the table as it is, and not yet stored."""
    state, line = table.model.state, dispatch.Line(table.model.member(name).id, text)
    entry = dispatch.decide(state, line, table.model.sources).entry
    return prepare(
        table.id, VersionedState(seq - 1 if seq else table.seq, state), entry, {}, command_id
    )
