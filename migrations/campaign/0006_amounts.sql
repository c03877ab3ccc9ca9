-- How far the GM moved a number, and a resource's maximum. NULL where an event sets its value outright.
-- When the events before it are rewound, such an event's after is worked out again from these.
ALTER TABLE events ADD COLUMN count_by INTEGER;
ALTER TABLE events ADD COLUMN maximum_by INTEGER;
