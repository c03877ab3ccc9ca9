-- 0 from when a campaign is handed to someone until they accept it. Their plan and credits are not used meanwhile.
ALTER TABLE campaigns ADD COLUMN host_agreed INTEGER NOT NULL DEFAULT 1;
