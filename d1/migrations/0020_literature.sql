CREATE TABLE `hits` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`search_id` text NOT NULL,
	`state` text NOT NULL,
	`paper` text NOT NULL,
	`reason` text,
	`source_id` text,
	`note` text,
	`failures` integer DEFAULT 0 NOT NULL,
	`retry_at` integer,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `hits_id` ON `hits` (`owner_id`,`id`);--> statement-breakpoint
CREATE INDEX `hits_search` ON `hits` (`owner_id`,`search_id`);--> statement-breakpoint
CREATE INDEX `hits_state` ON `hits` (`owner_id`,`search_id`,`state`);--> statement-breakpoint
CREATE TABLE `searches` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`question` text NOT NULL,
	`criteria` text NOT NULL,
	`terms` text,
	`since` text NOT NULL,
	`watches` text NOT NULL,
	`stage` text NOT NULL,
	`step` integer DEFAULT 0 NOT NULL,
	`run_id` text,
	`retries` integer DEFAULT 0 NOT NULL,
	`next_at` integer,
	`due_at` integer,
	`created_at` integer NOT NULL,
	`trashed_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `searches_id` ON `searches` (`owner_id`,`id`);--> statement-breakpoint
CREATE INDEX `searches_owner` ON `searches` (`owner_id`);--> statement-breakpoint
CREATE INDEX `searches_due` ON `searches` (`owner_id`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
ALTER TABLE `feeds` ADD `polled` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `imports` ADD `paper` text;--> statement-breakpoint
ALTER TABLE `imports` ADD `found_by` text;--> statement-breakpoint
ALTER TABLE `sources` ADD `site` text;--> statement-breakpoint
ALTER TABLE `sources` ADD `found_by` text;--> statement-breakpoint
ALTER TABLE `sources` ADD `licence` text;--> statement-breakpoint
ALTER TABLE `sources` ADD `preprint` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `assignments` ADD `searched` text;