-- The turns that were played under a human GM. One that the GM told has their id, and if it is public their message.
-- speaker is the name that a proxy posted it under. is_checked: the scribe has read it for changes to sheets.
CREATE TABLE human_turns (
    turn_key TEXT PRIMARY KEY REFERENCES turns (key) ON DELETE CASCADE,
    gm_id TEXT,
    speaker TEXT NOT NULL DEFAULT '',
    channel_id TEXT,
    message_id INTEGER UNIQUE,
    is_checked INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX human_turns_unchecked ON human_turns (turn_key) WHERE NOT is_checked;

-- The GMs who were seated when a whisper was made. No other may read it, even one who is seated later.
CREATE TABLE whisper_readers (
    turn_key TEXT NOT NULL REFERENCES turns (key) ON DELETE CASCADE,
    gm_id TEXT NOT NULL,
    is_told INTEGER NOT NULL,
    PRIMARY KEY (turn_key, gm_id)
) WITHOUT ROWID;
CREATE INDEX whisper_readers_by_gm ON whisper_readers (gm_id, is_told);

-- A GM's own notes and secret rolls. No rewind touches them, and no prompt reads them.
CREATE TABLE gm_notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    audience TEXT NOT NULL,
    is_roll INTEGER NOT NULL,
    text TEXT NOT NULL
);

-- Changes to sheets that the scribe noticed. One that is settled stays, so that it is never offered again.
-- line is the key of the sheet's line, and event is the change to it that settled the offer, if one did.
CREATE TABLE sheet_offers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_key TEXT NOT NULL REFERENCES turns (key) ON DELETE CASCADE,
    sheet TEXT NOT NULL,
    line TEXT NOT NULL,
    section TEXT NOT NULL CHECK (section IN ('resource', 'money', 'item', 'condition')),
    name TEXT NOT NULL,
    amount INTEGER NOT NULL,
    reason TEXT NOT NULL,
    is_open INTEGER NOT NULL DEFAULT 1,
    event INTEGER,
    UNIQUE (turn_key, sheet, line)
);
CREATE INDEX sheet_offers_open ON sheet_offers (id) WHERE is_open;
