import gzip
import json
from pathlib import Path

import pytest

from tests.releases.clock import stopped_at

RELEASES = sorted(path for path in Path(__file__).parent.glob("[0-9]*") if path.is_dir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def kept(release):
    """What the release noted of its data. The clock stands where it left off."""
    kept = json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))
    with stopped_at(kept["now"]):
        yield kept


@pytest.fixture
def old_database(release, tmp_path):
    path = tmp_path / "data" / "tirada.db"
    path.parent.mkdir()
    path.write_bytes(gzip.decompress((release / "tirada.db.gz").read_bytes()))
    return path
