"""Today's code keeps all that each release offered and could store."""

import pytest

from tests.releases import manifests
from tests.releases.stored_format import stored_format
from tests.releases.surface import surface
from tirada.table.model.events import FORMAT


def test_its_public_surface_is_still_there(release):
    assert manifests.broken(manifests.read(release / "surface.json"), surface()) == []


def test_all_that_it_could_store_still_means_the_same(release):
    assert manifests.broken(manifests.read(release / "stored.json"), stored_format()) == []


def test_it_would_refuse_what_it_cannot_read(release, kept):
    unknown_to_it = manifests.broken(stored_format(), manifests.read(release / "stored.json"))
    assert kept["format"] <= FORMAT
    if kept["format"] == FORMAT:
        assert unknown_to_it == [], "raise events.FORMAT, or the release would misread these"


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ({"a": ["x", "y"], "b": ["needs z"]}, []),
        ({}, ["a is missing"]),
        ({"a": ["needs x"]}, ["a lacks `x`"]),
        ({"a": ["x", "needs y"]}, ["a also needs y"]),
    ],
)
def test_a_manifest_may_offer_more_and_need_less(now, broken):
    assert manifests.broken({"a": ["x", "needs x"]}, now) == broken
