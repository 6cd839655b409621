"""The archive's schema, as one ordered list. Append to it; never edit a step that was released."""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # One row a version; `rows.py` says how an Item fills it. `at` and `stored` are seconds
        # since the epoch. Long values come last, so that a query need not pass over them.
        """CREATE TABLE items (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            ref TEXT NOT NULL UNIQUE,
            identity TEXT NOT NULL,
            current INTEGER NOT NULL DEFAULT 1,
            trashed INTEGER NOT NULL DEFAULT 0,
            at INTEGER NOT NULL,
            stored INTEGER NOT NULL,
            thread INTEGER NOT NULL,
            genre TEXT NOT NULL,
            origin TEXT NOT NULL,
            weight REAL NOT NULL,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            written TEXT NOT NULL,
            url TEXT NOT NULL,
            path TEXT NOT NULL,
            title TEXT NOT NULL,
            details TEXT NOT NULL,
            text TEXT NOT NULL,
            quoted TEXT NOT NULL)""",
        "CREATE INDEX items_by_identity ON items (identity)",
        "CREATE INDEX items_by_thread ON items (thread)",
        "CREATE INDEX items_by_genre ON items (genre, at) WHERE genre != 'message'",
        # Which sources brought an item.
        """CREATE TABLE sightings (
            item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
            source TEXT NOT NULL,
            PRIMARY KEY (item, source)) WITHOUT ROWID""",
        # Digests of `Item.threads`.
        "CREATE TABLE links (link TEXT PRIMARY KEY, thread INTEGER NOT NULL) WITHOUT ROWID",
        # Where a thread went when an item showed that two were one.
        "CREATE TABLE joined (thread INTEGER PRIMARY KEY, became INTEGER NOT NULL)",
        "CREATE INDEX joined_by_outcome ON joined (became)",
        # Each spelling of a person, stored once and only for as long as an item has it.
        """CREATE TABLE people (
            person INTEGER PRIMARY KEY,
            address TEXT NOT NULL,
            name TEXT NOT NULL,
            UNIQUE (address, name))""",
        # `role` is author, to or cc.
        """CREATE TABLE roles (
            item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
            position INTEGER NOT NULL,
            role TEXT NOT NULL,
            person INTEGER NOT NULL REFERENCES people,
            PRIMARY KEY (item, position)) WITHOUT ROWID""",
        "CREATE INDEX roles_by_person ON roles (person)",
        """CREATE TRIGGER last_role_gone AFTER DELETE ON roles
            WHEN NOT EXISTS (SELECT 1 FROM roles WHERE person = old.person)
            BEGIN DELETE FROM people WHERE person = old.person; END""",
        # An address that has two roles in an item is listed twice.
        """CREATE VIEW parties AS
            SELECT item, role, address FROM roles JOIN people USING (person) WHERE address != ''""",
        # Everyone the owner has written to.
        "CREATE TABLE contacts (address TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID",
        # The last change to each ref, which the search index follows.
        """CREATE TABLE changes (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            ref TEXT NOT NULL UNIQUE)""",
        # An item with no row here has been read.
        """CREATE TABLE queue (
            item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
            state TEXT NOT NULL,
            previous INTEGER REFERENCES items ON DELETE SET NULL,
            progress INTEGER NOT NULL DEFAULT 0,
            reason TEXT NOT NULL DEFAULT '')""",
        "CREATE INDEX queue_by_previous ON queue (previous) WHERE previous IS NOT NULL",
        """CREATE TABLE sources (
            name TEXT PRIMARY KEY,
            since TEXT,
            last_attempt TEXT,
            last_success TEXT,
            error TEXT)""",
        """CREATE TABLE cursors (
            source TEXT NOT NULL,
            key TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (source, key)) WITHOUT ROWID""",
        """CREATE TABLE skips (
            source TEXT NOT NULL,
            place TEXT NOT NULL,
            reason TEXT NOT NULL,
            PRIMARY KEY (source, place)) WITHOUT ROWID""",
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            started TEXT NOT NULL,
            finished TEXT,
            ok INTEGER)""",
        """CREATE TABLE usage (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            source TEXT NOT NULL,
            tokens INTEGER NOT NULL,
            cost REAL NOT NULL,
            PRIMARY KEY (run, source)) WITHOUT ROWID""",
        """CREATE TABLE refusals (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            source TEXT NOT NULL,
            item INTEGER REFERENCES items ON DELETE CASCADE,
            proposal TEXT NOT NULL,
            reason TEXT NOT NULL)""",
        "CREATE INDEX refusals_by_item ON refusals (item)",
        # Small named values, such as the journal of a wiki change that is under way.
        "CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    # Each new loop looks for what the owner wrote after it.
    ("CREATE INDEX items_by_owner ON items (at) WHERE origin = 'owner'",),
    (
        # What generated pages derive from items. See `sketches.py`.
        """CREATE TABLE sketches (
            item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
            sketch TEXT NOT NULL)""",
        """CREATE TRIGGER item_rewritten AFTER UPDATE OF title, text, quoted ON items
            BEGIN DELETE FROM sketches WHERE item = old.id; END""",
        """CREATE TABLE members (
            project TEXT NOT NULL,
            item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
            PRIMARY KEY (project, item)) WITHOUT ROWID""",
        "CREATE INDEX members_by_item ON members (item)",
        "CREATE INDEX items_by_time ON items (at)",
    ),
    # Why a run failed or stopped. A row that `reads` nothing only records spending.
    (
        "ALTER TABLE runs ADD COLUMN cause TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE runs ADD COLUMN reads INTEGER NOT NULL DEFAULT 1",
    ),
    # What each sketched item says about people and firms. See `traits.py`.
    (
        """CREATE TABLE traits (
            who TEXT NOT NULL,
            item INTEGER NOT NULL REFERENCES sketches ON DELETE CASCADE,
            what TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (who, item, what, value)) WITHOUT ROWID""",
        "CREATE INDEX traits_by_item ON traits (item)",
    ),
)
