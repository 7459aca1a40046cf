CREATE TABLE `glossary` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`state` text NOT NULL,
	`term` text NOT NULL,
	`lookup` text NOT NULL,
	`forms` text NOT NULL,
	`definition` text NOT NULL,
	`language` text NOT NULL,
	`source_id` text,
	`basis` text,
	`check_id` text,
	`author` text NOT NULL,
	`changed_at` integer NOT NULL,
	`trashed_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `glossary_id` ON `glossary` (`owner_id`,`id`);--> statement-breakpoint
CREATE INDEX `glossary_lookup` ON `glossary` (`owner_id`,`lookup`);--> statement-breakpoint
CREATE INDEX `glossary_state` ON `glossary` (`owner_id`,`state`);--> statement-breakpoint
CREATE TABLE `__new_lessons` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`task` text NOT NULL,
	`run_id` text,
	`text` text NOT NULL,
	`state` text NOT NULL,
	`created_at` integer NOT NULL,
	`trashed_at` integer
);
--> statement-breakpoint
INSERT INTO `__new_lessons`("seq", "owner_id", "id", "task", "run_id", "text", "state", "created_at", "trashed_at") SELECT "seq", "owner_id", "id", "task", "run_id", "text", "state", "created_at", "trashed_at" FROM `lessons`;--> statement-breakpoint
DROP TABLE `lessons`;--> statement-breakpoint
ALTER TABLE `__new_lessons` RENAME TO `lessons`;--> statement-breakpoint
CREATE UNIQUE INDEX `lessons_id` ON `lessons` (`owner_id`,`id`);--> statement-breakpoint
CREATE INDEX `lessons_state` ON `lessons` (`owner_id`,`state`);--> statement-breakpoint
CREATE INDEX `lessons_task` ON `lessons` (`owner_id`,`state`,`task`);--> statement-breakpoint
ALTER TABLE `assignments` ADD `question` text;--> statement-breakpoint
ALTER TABLE `assignments` ADD `sent_back` text;