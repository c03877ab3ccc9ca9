-- What code takes from a move, as JSON: the answer to a decision, or the dice of a check.
ALTER TABLE moves ADD COLUMN for_code TEXT;

-- What code resolved in the latest turns and what it began from, as JSON, so that one roll can be corrected.
-- Older takes have none.
ALTER TABLE takes ADD COLUMN replay TEXT;
CREATE INDEX takes_with_replay ON takes (turn) WHERE replay IS NOT NULL;
