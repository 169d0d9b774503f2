"""The library's own dice."""

from collections import Counter

from tirada import library


def test_fair_dice_favour_no_face(monkeypatch):
    every_two_bytes = (number.to_bytes(2) for number in reversed(range(256**2)))
    monkeypatch.setattr(library, "urandom", lambda size: next(every_two_bytes))
    each = 256**2 // 6
    faces = Counter(library.FAIR_DICE.draw(1, 6)[0] for _ in range(6 * each))
    assert faces == dict.fromkeys(range(1, 7), each)
