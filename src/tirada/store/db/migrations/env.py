"""Alembic runs this file, on the connection that `tirada.store.upgrades` hands it."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
