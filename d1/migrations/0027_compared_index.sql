DROP INDEX `sources_uncompared`;--> statement-breakpoint
CREATE INDEX `sources_compared` ON `sources` (`owner_id`,`compared`,`kind`);