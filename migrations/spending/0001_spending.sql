-- What each campaign has spent in a month, for every process on this data folder. A call that is under way counts
-- at the most it could cost. month is when the month began, and nano_usd is in billionths of a dollar.
-- IF NOT EXISTS: two processes may make the file at once.
CREATE TABLE IF NOT EXISTS spending (
    month INTEGER NOT NULL,
    server_id TEXT NOT NULL,
    campaign_id INTEGER NOT NULL,
    nano_usd INTEGER NOT NULL,
    PRIMARY KEY (month, server_id, campaign_id)
) WITHOUT ROWID;
