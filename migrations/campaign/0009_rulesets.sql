-- No table changes. From this format on a sheet can hold a 5e build or a monster's stat block, and a result can be of
-- a kind that earlier releases do not know. They refuse this file, where they would otherwise misread it.
SELECT 1;
