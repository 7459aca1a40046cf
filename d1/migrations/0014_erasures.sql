CREATE TABLE `erasures` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`sealed` text,
	`subjects` text NOT NULL,
	`replaces_name` integer NOT NULL,
	`search` text NOT NULL,
	`removed` text NOT NULL,
	`remains` text NOT NULL,
	`erased_at` integer NOT NULL,
	`removed_at` integer NOT NULL,
	`settled_at` integer NOT NULL,
	`due_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `erasures_id` ON `erasures` (`owner_id`,`id`);--> statement-breakpoint
CREATE INDEX `erasures_owner` ON `erasures` (`owner_id`);--> statement-breakpoint
CREATE INDEX `erasures_due` ON `erasures` (`owner_id`,`due_at`) WHERE due_at is not null;