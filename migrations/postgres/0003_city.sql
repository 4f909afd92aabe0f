-- Whether only those near the speaker heard it.
ALTER TABLE chat ADD COLUMN nearby BOOLEAN NOT NULL DEFAULT FALSE;
