CREATE TABLE `allowances` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`playbooks` text NOT NULL,
	`approvals` integer NOT NULL,
	`days` integer NOT NULL,
	`last_day` text NOT NULL,
	`granted_at` integer,
	`granted_by` text,
	`seen` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `allowances_kind` ON `allowances` (`owner_id`,`kind`);--> statement-breakpoint
ALTER TABLE `approvals` ADD `gathers_until` integer;--> statement-breakpoint
ALTER TABLE `approvals` ADD `allowance_due_at` integer;--> statement-breakpoint
CREATE INDEX `approvals_gathering` ON `approvals` (`owner_id`,`gathers_until`) WHERE gathers_until is not null;--> statement-breakpoint
CREATE INDEX `approvals_allowance` ON `approvals` (`owner_id`,`allowance_due_at`) WHERE allowance_due_at is not null;--> statement-breakpoint
CREATE INDEX `listings_with_website` ON `listings` (`owner_id`,`state`) WHERE page ->> 'website' is not null;