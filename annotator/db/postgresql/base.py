"""Django's PostgreSQL backend, with no just-in-time compiling."""

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def init_connection_state(self) -> None:
        """Compiling a query to machine code takes PostgreSQL seconds, and none of ours runs long enough to gain.

        It is a statement, since PgBouncer refuses a connection that comes with options.
        """
        super().init_connection_state()
        with self.wrap_database_errors:
            self.connection.execute("SET jit = off")
