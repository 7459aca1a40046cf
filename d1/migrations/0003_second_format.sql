ALTER TABLE `watches` ADD `mail_read_until` integer;--> statement-breakpoint
CREATE INDEX `runs_cut_off` ON `runs` (`owner_id`,`started_at`) WHERE state in ('failed', 'stopped', 'queued');