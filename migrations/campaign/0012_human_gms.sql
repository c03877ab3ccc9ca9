-- Human GMs.
SELECT 1;
