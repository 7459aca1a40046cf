CREATE TABLE `comparisons` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`source_id` text NOT NULL,
	`article_id` text NOT NULL,
	`verdict` text,
	`reason` text DEFAULT '' NOT NULL,
	`claim` text,
	`quote` text,
	`proposed_at` integer,
	`due_at` integer,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `comparisons_pair` ON `comparisons` (`owner_id`,`article_id`,`source_id`);--> statement-breakpoint
CREATE INDEX `comparisons_owner` ON `comparisons` (`owner_id`);--> statement-breakpoint
CREATE INDEX `comparisons_due` ON `comparisons` (`owner_id`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
ALTER TABLE `sources` ADD `compared` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `sources` ADD `reread` text;--> statement-breakpoint
ALTER TABLE `sources` ADD `reread_at` integer;--> statement-breakpoint
CREATE INDEX `sources_uncompared` ON `sources` (`owner_id`) WHERE kind = 'paper' and not compared;--> statement-breakpoint
CREATE INDEX `sources_reread` ON `sources` (`owner_id`,`reread_at`,`retrieved_at`) WHERE url is not null and file is null;--> statement-breakpoint
ALTER TABLE `articles` ADD `indexed_revision` integer;--> statement-breakpoint
ALTER TABLE `articles` ADD `links_offered` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `articles_unindexed` ON `articles` (`owner_id`) WHERE indexed_revision is not revision;--> statement-breakpoint
ALTER TABLE `assignments` ADD `new_evidence` text;--> statement-breakpoint
CREATE VIRTUAL TABLE article_index USING fts5(owner_id, keyword, subject, tokenize = 'ascii');--> statement-breakpoint
INSERT INTO article_index (article_index, rank) VALUES ('rank', 'bm25(0, 3, 1)');
