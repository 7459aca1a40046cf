CREATE TABLE `run_failures` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`task` text NOT NULL,
	`subject` text NOT NULL,
	`run_id` text NOT NULL,
	`code` text NOT NULL,
	`handled` integer NOT NULL,
	`since` integer NOT NULL,
	`last_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `run_failures_work` ON `run_failures` (`owner_id`,`task`,`subject`);--> statement-breakpoint
ALTER TABLE `conversations` ADD `history_purge_at` integer;--> statement-breakpoint
CREATE INDEX `conversations_purge` ON `conversations` (`owner_id`,`history_purge_at`) WHERE history_purge_at is not null;--> statement-breakpoint
ALTER TABLE `entries` ADD `failing_since` integer;--> statement-breakpoint
ALTER TABLE `feeds` ADD `vouched` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `imports` ADD `vouched` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `interviews` ADD `confirming_mail` text;--> statement-breakpoint
ALTER TABLE `inbound_mails` ADD `mentions` text;--> statement-breakpoint
ALTER TABLE `outbound_mails` ADD `asked_for` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `steps` ADD `mentions` text;--> statement-breakpoint
ALTER TABLE `restores` ADD `files_seen` text;--> statement-breakpoint
ALTER TABLE `watches` ADD `mail_read_until` integer;--> statement-breakpoint
CREATE INDEX `approvals_owner` ON `approvals` (`owner_id`);--> statement-breakpoint
CREATE INDEX `runs_cut_off` ON `runs` (`owner_id`,`started_at`) WHERE state in ('failed', 'stopped', 'queued');