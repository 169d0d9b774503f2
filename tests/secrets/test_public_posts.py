"""A post that `is_public` goes to everyone without passing the gate again."""

import random
from collections import Counter

import pytest

from tests.secrets.test_random_ambushes import AMBUSHES, Ambush
from tirada.table import gate
from tirada.table.records import Member, Role

# Besides what an ambush has: secrets of prose and of scenes. {post} is the latest.
_TALK = (
    "hola",
    "hola\n/tiro 2d10",
    "/susurro Ana: chis",
    "/editar #{post} otra cosa",
    "/borrar #{post}",
    "/paralela Sótano {post}: oculta Ana",
)


class Watched(Ambush):
    def __init__(self, game, seed, verdicts):
        super().__init__(game, seed)
        self.table.seat("Eva", Role.SPECTATOR)
        self.verdicts = verdicts

    def talk(self, choice):
        text = choice.choice(_TALK).format(post=next(reversed(self.table.posts)))
        self.send("Marta", text, undo=False)

    def send(self, member, line, undo):
        for who, text in [(member, line), *([("Marta", "/deshacer")] if undo else [])]:
            played = self.table.attempt(who, text)
            for post in (change.post for change in played.changes):
                is_public = gate.is_public(played.state, post)
                self.verdicts[is_public] += 1
                for reader in played.state.all(Member).values() if is_public else ():
                    assert gate.post_for(played.state, reader, post) is post, f"{who}: {text}"


@pytest.mark.parametrize("game", AMBUSHES)
def test_the_gate_gives_every_member_a_public_post_as_it_is(game):
    verdicts = Counter()
    for seed in range(4):
        watched, choice = Watched(game, seed, verdicts), random.Random(seed)
        for _ in range(15):
            watched.play(choice.getrandbits(32))
        for _ in range(40):
            watched.talk(choice)
    assert min(verdicts[True], verdicts[False]) > 50
