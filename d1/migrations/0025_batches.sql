CREATE TABLE `batches` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`run_id` text NOT NULL,
	`task` text NOT NULL,
	`state` text NOT NULL,
	`asks` text NOT NULL,
	`reserved` integer NOT NULL,
	`switches` text NOT NULL,
	`remote_id` text,
	`withdrawn` text,
	`looks` integer DEFAULT 0 NOT NULL,
	`created_at` integer NOT NULL,
	`due_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `batches_id` ON `batches` (`owner_id`,`id`);--> statement-breakpoint
CREATE INDEX `batches_run` ON `batches` (`owner_id`,`run_id`);--> statement-breakpoint
CREATE INDEX `batches_state` ON `batches` (`owner_id`,`state`);--> statement-breakpoint
CREATE INDEX `batches_due` ON `batches` (`owner_id`,`due_at`);--> statement-breakpoint
ALTER TABLE `runs` ADD `hurried` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `runs` ADD `note` text;