-- The id of the scene that a move or a turn belongs to. Every campaign begins with the one called 'scene'.
ALTER TABLE turns ADD COLUMN scene TEXT NOT NULL DEFAULT 'scene';
ALTER TABLE moves ADD COLUMN scene TEXT NOT NULL DEFAULT 'scene';
CREATE INDEX turns_by_scene ON turns (scene, number);

-- Of a player's own roll: how it came out, as JSON, and the label of the GM's check that it answers.
-- Earlier formats have only its text.
ALTER TABLE moves ADD COLUMN roll TEXT;
ALTER TABLE moves ADD COLUMN check_label TEXT;

-- A check that has been rolled, and not yet answered, must not open again. A label can hold a colon, so it is
-- looked for among the latest turn's checks. That turn may have been undone since.
UPDATE moves SET check_label = (
    SELECT coalesce(
        (SELECT json_extract(value, '$.label')
         FROM takes, json_each(iif(json_valid(outcome), outcome, '{}'), '$.checks')
         WHERE takes.turn = (SELECT max(number) FROM turns WHERE audience IS NULL) AND type = 'object'
             AND instr(text, 'As asked.  ' || json_extract(value, '$.label') || ': ') = 1
         ORDER BY length(json_extract(value, '$.label')) DESC),
        substr(text, 12, instr(text, ': ') - 12))
    FROM revisions WHERE revisions.id = moves.revision_id AND instr(text, 'As asked.  ') = 1)
WHERE kind = 'roll' AND turn IS NULL;

-- Made again, since its check let only a take or a player be the author.
-- Background work has neither, but has the turn that it was worked out from, and is rewound with that turn.
-- reason_key is one of the game's own reasons. reason holds words that a person or the GM gave.
CREATE TABLE authored_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn INTEGER NOT NULL,
    take_key TEXT,
    player_id TEXT,
    entity TEXT NOT NULL,
    field TEXT NOT NULL,
    before TEXT,
    after TEXT,
    reason TEXT NOT NULL,
    hidden INTEGER NOT NULL,
    audience TEXT,
    live INTEGER NOT NULL DEFAULT 1,
    count_by INTEGER,
    maximum_by INTEGER,
    author TEXT NOT NULL,
    source_turn INTEGER,
    reason_key TEXT,
    CHECK ((take_key IS NOT NULL) + (player_id IS NOT NULL) + (source_turn IS NOT NULL) = 1)
);
INSERT INTO authored_events SELECT
    id, turn, take_key, player_id, entity, field, before, after, reason, hidden, audience, live, count_by, maximum_by,
    CASE WHEN take_key IS NOT NULL THEN 'narrator' WHEN reason = 'imported' THEN 'import' ELSE 'player' END,
    NULL,
    CASE WHEN take_key IS NOT NULL THEN iif(reason = 'drawn up by the GM', 'drawn_up', NULL) ELSE CASE reason
        WHEN 'added by hand' THEN 'added'
        WHEN 'corrected' THEN 'corrected'
        WHEN 'confirmed the GM''s draft' THEN 'draft_confirmed'
        WHEN 'imported' THEN 'imported'
        WHEN 'joined play' THEN 'joined_play'
        WHEN 'picked a ready-made character' THEN 'picked'
        WHEN 'edited the sheet' THEN 'sheet_edited'
        WHEN 'a starter sheet' THEN 'starter_sheet'
    END END
FROM events;
-- The id of an event that was rewound is not used again: an open form may hold it as a version.
DELETE FROM sqlite_sequence WHERE name = 'authored_events';
UPDATE sqlite_sequence SET name = 'authored_events' WHERE name = 'events';
DROP TABLE events;
ALTER TABLE authored_events RENAME TO events;
CREATE INDEX events_by_field ON events (entity, field, id);
CREATE INDEX events_by_entity ON events (entity, id);
CREATE INDEX events_by_take ON events (take_key) WHERE take_key IS NOT NULL;
CREATE INDEX events_by_turn ON events (turn);
CREATE INDEX events_by_source ON events (source_turn) WHERE source_turn IS NOT NULL;

-- These were stored with the branch and channel that they are about. A copy of the file now drops them instead.
UPDATE meta SET value = json_extract(value, '$.value')
WHERE (name = 'unread' OR name GLOB 'untold failure*')
    AND iif(json_valid(value), json_type(value, '$.value'), '') = 'object';
