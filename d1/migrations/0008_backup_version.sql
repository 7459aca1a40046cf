ALTER TABLE `backups` ADD `migrations` integer;--> statement-breakpoint
DELETE FROM staged_rows WHERE (owner_id, job) IN (SELECT owner_id, id FROM backups WHERE state = 'copying' AND tables IS NULL);
--> statement-breakpoint
UPDATE backups SET state = 'wanted' WHERE state = 'copying' AND tables IS NULL;
