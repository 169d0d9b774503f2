"""The manual's nginx configuration, as it is written, in front of a real server."""

import pytest

pytestmark = pytest.mark.anyio
