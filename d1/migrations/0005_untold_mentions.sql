ALTER TABLE `mentions` ADD `tell_at` integer;--> statement-breakpoint
CREATE INDEX `mentions_untold` ON `mentions` (`owner_id`,`tell_at`) WHERE tell_at is not null;