DROP INDEX `batches_due`;--> statement-breakpoint
CREATE INDEX `batches_due` ON `batches` (`owner_id`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
ALTER TABLE `outbound_mails` ADD `template` text;--> statement-breakpoint
ALTER TABLE `threads` ADD `ask_again_on` text;--> statement-breakpoint
CREATE INDEX `threads_ask_again` ON `threads` (`owner_id`,`ask_again_on`) WHERE ask_again_on is not null;