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
CREATE INDEX `conversations_undated` ON `conversations` (`owner_id`) WHERE history_key is not null and history_purge_at is null;--> statement-breakpoint
CREATE INDEX `conversations_purge` ON `conversations` (`owner_id`,`history_purge_at`) WHERE history_purge_at is not null;--> statement-breakpoint
ALTER TABLE `entries` ADD `failing_since` integer;--> statement-breakpoint
ALTER TABLE `feeds` ADD `vouched` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `imports` ADD `vouched` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `interviews` ADD `confirming_mail` text;--> statement-breakpoint
CREATE INDEX `interviews_moved` ON `interviews` (`owner_id`,`stage`,`moved_at`);--> statement-breakpoint
ALTER TABLE `inbound_mails` ADD `mentions` text;--> statement-breakpoint
CREATE INDEX `inbound_received` ON `inbound_mails` (`owner_id`,`kind`,`received_at`);--> statement-breakpoint
ALTER TABLE `outbound_mails` ADD `asked_for` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `outbound_purpose` ON `outbound_mails` (`owner_id`,`state`,`purpose`);--> statement-breakpoint
ALTER TABLE `steps` ADD `mentions` text;--> statement-breakpoint
CREATE INDEX `steps_at` ON `steps` (`owner_id`,`at`);--> statement-breakpoint
ALTER TABLE `restores` ADD `files_seen` text;--> statement-breakpoint
ALTER TABLE `watches` ADD `mail_read_until` integer;--> statement-breakpoint
CREATE INDEX `contacts_unanswered` ON `contacts` (`owner_id`,`attempts`) WHERE replied_at is null;--> statement-breakpoint
CREATE INDEX `approvals_owner` ON `approvals` (`owner_id`);--> statement-breakpoint
CREATE INDEX `approvals_incidents` ON `approvals` (`owner_id`,`created_at`) WHERE kind = 'escalation';--> statement-breakpoint
CREATE INDEX `lessons_task` ON `lessons` (`owner_id`,`state`,`task`);--> statement-breakpoint
CREATE INDEX `backlinks_listed` ON `backlinks` (`owner_id`) WHERE found_at is not null;--> statement-breakpoint
CREATE INDEX `proposals_moved` ON `proposals` (`owner_id`,`state`,`moved_at`);--> statement-breakpoint
CREATE INDEX `runs_ended` ON `runs` (`owner_id`,`ended_at`) WHERE ended_at is not null;--> statement-breakpoint
CREATE INDEX `runs_cut_off` ON `runs` (`owner_id`,`started_at`) WHERE state in ('failed', 'stopped', 'queued');--> statement-breakpoint
CREATE INDEX `commitments_owner` ON `commitments` (`owner_id`);