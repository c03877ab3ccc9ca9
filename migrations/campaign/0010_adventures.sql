-- From this format on, state can also hold a plot, visits to an adventure's places, and handouts.

-- A written adventure, split up. It is the host's, like the scenario, so no rewind touches it.
-- Its order is that of id. aliases is a JSON list, and within is the key of a part or place.
CREATE TABLE adventure (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('part', 'place', 'person', 'secret', 'monster', 'treasure')),
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    file TEXT NOT NULL,
    heading TEXT NOT NULL,
    page INTEGER NOT NULL,
    within TEXT NOT NULL,
    aliases TEXT NOT NULL CHECK (json_valid(aliases)),
    count INTEGER NOT NULL,
    is_start INTEGER NOT NULL,
    gist TEXT NOT NULL
);
CREATE INDEX adventure_by_kind ON adventure (kind, name, aliases, key, within);
CREATE INDEX adventure_starts ON adventure (id) WHERE is_start;
CREATE INDEX adventure_by_file ON adventure (file);
CREATE INDEX adventure_by_within ON adventure (within);

CREATE VIRTUAL TABLE search_adventure USING fts5 (
    name, aliases, text, content = adventure, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER adventure_entry_added AFTER INSERT ON adventure
BEGIN
    INSERT INTO search_adventure (rowid, name, aliases, text) VALUES (new.id, new.name, new.aliases, new.text);
END;
CREATE TRIGGER adventure_entry_deleted AFTER DELETE ON adventure
BEGIN
    INSERT INTO search_adventure (search_adventure, rowid, name, aliases, text)
        VALUES ('delete', old.id, old.name, old.aliases, old.text);
END;
