from tests.page.conftest import browser, person, table

__all__ = ["browser", "person", "table"]
