CREATE TABLE `extension_records` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`collection` text NOT NULL,
	`id` text NOT NULL,
	`value` text NOT NULL,
	`person` text,
	`saved_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `extension_records_id` ON `extension_records` (`owner_id`,`collection`,`id`);--> statement-breakpoint
CREATE INDEX `extension_records_collection` ON `extension_records` (`owner_id`,`collection`);--> statement-breakpoint
CREATE INDEX `extension_records_person` ON `extension_records` (`owner_id`,`person`) WHERE person is not null;