-- Search in any language. Terms and vectors stay as they are.

-- The indexed turns that are not plainly English. language is 1 for one that mixes English with another or is too
-- short to tell, 2 for another language, and NULL until the index has read it.
CREATE TABLE search_languages (turn INTEGER PRIMARY KEY, language INTEGER);
CREATE INDEX search_languages_by_language ON search_languages (language);
INSERT INTO search_languages (turn) SELECT turn FROM search_turns;

CREATE TRIGGER search_language_deleted AFTER DELETE ON search_turns
BEGIN
    DELETE FROM search_languages WHERE turn = old.turn;
END;
