ALTER TABLE `people` ADD `name` text;--> statement-breakpoint
ALTER TABLE `people` ADD `url` text;