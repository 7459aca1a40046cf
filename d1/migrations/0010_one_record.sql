CREATE TABLE `organisation_keys` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`key` text NOT NULL,
	`organisation_id` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `organisation_keys_key` ON `organisation_keys` (`owner_id`,`key`,`organisation_id`);--> statement-breakpoint
CREATE TABLE `possible_duplicates` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`first` text NOT NULL,
	`second` text NOT NULL,
	`apart` integer DEFAULT false NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `possible_duplicates_pair` ON `possible_duplicates` (`owner_id`,`first`,`second`);--> statement-breakpoint
CREATE INDEX `possible_duplicates_second` ON `possible_duplicates` (`owner_id`,`second`);--> statement-breakpoint
CREATE INDEX `possible_duplicates_open` ON `possible_duplicates` (`owner_id`,`apart`);--> statement-breakpoint
ALTER TABLE `contacts` ADD `extras` text DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE `organisations` ADD `text` text;--> statement-breakpoint
ALTER TABLE `organisations` ADD `fields` text DEFAULT '{}' NOT NULL;--> statement-breakpoint
ALTER TABLE `organisations` ADD `former_names` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `organisations` ADD `former_paths` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `organisations` ADD `corrected` text DEFAULT '[]' NOT NULL;--> statement-breakpoint
ALTER TABLE `organisations` ADD `imported_in` text;--> statement-breakpoint
ALTER TABLE `organisations` ADD `version` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `organisations` ADD `upgrade_at` integer DEFAULT 0;--> statement-breakpoint
CREATE INDEX `organisations_upgrade` ON `organisations` (`owner_id`,`upgrade_at`) WHERE upgrade_at is not null;