ALTER TABLE `glossary` ADD `step` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `glossary` ADD `run_id` text;--> statement-breakpoint
ALTER TABLE `glossary` ADD `retries` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `glossary` ADD `due_at` integer;--> statement-breakpoint
CREATE INDEX `glossary_due` ON `glossary` (`owner_id`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
UPDATE `glossary` SET `step` = 1;
