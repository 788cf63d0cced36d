"""Where the code goes below the ORM, for speed or for a database's own ways."""
