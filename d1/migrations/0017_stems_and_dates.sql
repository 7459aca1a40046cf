ALTER TABLE `sources` ADD `published_on` text;--> statement-breakpoint
-- The index holds stems of the earlier kind, and the texts are in R2, so a run has to make it again. A restore queues its own.
INSERT INTO `runs` (`owner_id`, `id`, `task`, `subject`, `trigger`, `state`, `at`, `not_before`, `due_at`)
SELECT `owner_id`, 'search-index:snowball', 'search-index', '0', 'event', 'queued', max(`retrieved_at`), max(`retrieved_at`), max(`retrieved_at`)
FROM `sources` WHERE `seq` IN (SELECT rowid FROM `source_index`) GROUP BY `owner_id`;
