ALTER TABLE `entries` ADD `fault` text;--> statement-breakpoint
ALTER TABLE `sources` ADD `own_details` text;