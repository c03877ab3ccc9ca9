-- What lasts about a person, a place or a thing. aliases, others, questions, cues and turns are JSON lists, and turn is
-- the last of those cited. A fact is the scribe's, from one batch of turns, or else a player's correction.
-- as_of is its place in the story: its turn, or for a correction the turn that was then the latest.
-- Of a correction, was is the scribe's own text, and not_called a JSON list of other names that it takes away.
-- struck: the player says that the text is wrong, and gives no other.
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('person', 'place', 'item', 'lore')),
    text TEXT NOT NULL,
    claimed_by TEXT NOT NULL,
    weight INTEGER NOT NULL CHECK (weight BETWEEN 1 AND 3),
    aliases TEXT NOT NULL CHECK (json_valid(aliases)),
    others TEXT NOT NULL CHECK (json_valid(others)),
    questions TEXT NOT NULL CHECK (json_valid(questions)),
    cues TEXT NOT NULL CHECK (json_valid(cues)),
    turns TEXT NOT NULL CHECK (json_valid(turns)),
    turn INTEGER NOT NULL,
    as_of INTEGER NOT NULL,
    audience TEXT,
    batch INTEGER,
    player_id TEXT,
    struck INTEGER NOT NULL,
    was TEXT NOT NULL DEFAULT '',
    not_called TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(not_called)),
    CHECK ((batch IS NULL) != (player_id IS NULL))
);
CREATE INDEX facts_by_batch ON facts (batch);
CREATE INDEX facts_with_aliases ON facts (id) WHERE aliases != '[]' OR not_called != '[]';

-- A matter is a fact with those that replaced it, of which the latest that a reader may see is current. So when one goes with
-- its turn, the one before it stands again. A matter has the id of the fact that began it.
CREATE TABLE fact_matters (
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    matter INTEGER NOT NULL,
    PRIMARY KEY (fact, matter)
) WITHOUT ROWID;
CREATE INDEX fact_matters_by_matter ON fact_matters (matter);

-- Every turn, and the batch in which it was read for facts: the number of that batch's first turn, or NULL if unread.
-- consent: 'held' waits for the host to agree to the cost, 'agreed' does not, and 'new' was played here.
CREATE TABLE fact_queue (
    turn INTEGER PRIMARY KEY,
    batch INTEGER,
    consent TEXT NOT NULL DEFAULT 'new' CHECK (consent IN ('new', 'held', 'agreed'))
);
CREATE INDEX fact_queue_by_batch ON fact_queue (batch, consent);
INSERT INTO fact_queue SELECT number, NULL, 'held' FROM turns;

CREATE TRIGGER facts_follow_new_turns AFTER INSERT ON turns
BEGIN
    INSERT INTO fact_queue (turn) VALUES (new.number) ON CONFLICT DO NOTHING;
END;

-- The whole batch goes, since a fact can draw on a turn that it does not cite.
CREATE TRIGGER facts_follow_edits AFTER UPDATE OF stamp, audience, take_key ON turns
BEGIN
    DELETE FROM facts WHERE batch = (SELECT batch FROM fact_queue WHERE turn = old.number);
    UPDATE fact_queue SET batch = NULL WHERE batch = (SELECT batch FROM fact_queue WHERE turn = old.number);
    DELETE FROM facts WHERE batch IS NULL AND turn = old.number AND new.take_key != old.take_key;
END;

CREATE TRIGGER facts_follow_deletes AFTER DELETE ON turns
BEGIN
    DELETE FROM facts WHERE batch = (SELECT batch FROM fact_queue WHERE turn = old.number);
    UPDATE fact_queue SET batch = NULL WHERE batch = (SELECT batch FROM fact_queue WHERE turn = old.number);
    DELETE FROM fact_queue WHERE turn = old.number;
    DELETE FROM facts WHERE batch IS NULL AND turn = old.number;
    UPDATE facts SET as_of = (SELECT coalesce(max(number), 0) FROM turns WHERE number < old.number)
        WHERE batch IS NULL AND as_of = old.number;
END;

-- The index of facts, all of it derived from them.
CREATE TABLE search_facts_due (fact INTEGER PRIMARY KEY REFERENCES facts ON DELETE CASCADE);

CREATE TRIGGER search_fact_added AFTER INSERT ON facts
BEGIN
    INSERT INTO search_facts_due VALUES (new.id) ON CONFLICT DO NOTHING;
END;

-- Folded. is_subject is 0 for someone else whom the fact concerns.
CREATE TABLE search_fact_names (
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    name TEXT NOT NULL,
    anchor TEXT NOT NULL,
    is_subject INTEGER NOT NULL,
    PRIMARY KEY (fact, name)
) WITHOUT ROWID;
CREATE INDEX search_fact_names_by_name ON search_fact_names (name, is_subject);
CREATE INDEX search_fact_names_by_anchor ON search_fact_names (anchor, name);

-- in_text is 0 for a term that only the fact's cues have.
CREATE TABLE search_fact_terms (
    term TEXT NOT NULL,
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    in_text INTEGER NOT NULL,
    PRIMARY KEY (term, fact)
) WITHOUT ROWID;
CREATE INDEX search_fact_terms_by_fact ON search_fact_terms (fact);

-- A byte for each dimension: a vector of the fact's text with its questions, and one of its text with its cues.
-- model is empty until the fact is embedded, and the vectors are if that model cannot read it.
CREATE TABLE search_fact_vectors (
    fact INTEGER PRIMARY KEY REFERENCES facts ON DELETE CASCADE,
    model TEXT NOT NULL,
    with_questions BLOB NOT NULL,
    with_cues BLOB NOT NULL
);
CREATE INDEX search_fact_vectors_by_model ON search_fact_vectors (model);
