ALTER TABLE `restores` ADD `stake_hash` text;--> statement-breakpoint
ALTER TABLE `restores` ADD `due_at` integer;--> statement-breakpoint
CREATE INDEX `restores_due` ON `restores` (`owner_id`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
UPDATE restores SET due_at = 0 WHERE state IN ('checking', 'swapping', 'tidying');--> statement-breakpoint
-- Without a rowid or an index, an id costs one written row. Drizzle cannot declare such a table.
CREATE TABLE applied_batches (at integer NOT NULL, id text NOT NULL, owner_id text NOT NULL, PRIMARY KEY (at, id)) WITHOUT ROWID;--> statement-breakpoint
CREATE TRIGGER applied_batches_expire AFTER INSERT ON applied_batches
BEGIN
  DELETE FROM applied_batches WHERE at < NEW.at - 600000;
END;
