CREATE TABLE `outages` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`failure` text NOT NULL,
	`since` text NOT NULL,
	`last_on` text NOT NULL,
	`days` integer NOT NULL,
	`run_id` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `outages_id` ON `outages` (`owner_id`,`id`);--> statement-breakpoint
CREATE TABLE `page_reads` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`run_id` text NOT NULL,
	`source_id` text NOT NULL,
	`url` text
);
--> statement-breakpoint
CREATE INDEX `page_reads_run` ON `page_reads` (`owner_id`,`run_id`);--> statement-breakpoint
CREATE TABLE `visits` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`task` text NOT NULL,
	`subject` text NOT NULL,
	`seen_on` text NOT NULL,
	`again_on` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `visits_subject` ON `visits` (`owner_id`,`subject`,`task`);--> statement-breakpoint
CREATE INDEX `approvals_subject` ON `approvals` (`owner_id`,`subject`);--> statement-breakpoint
-- A profile's revision, a new address, an idea and a proposal's plan each had a payload of their own. Each is a suggestion.
-- What they replace was not recorded, so `before` is empty.
UPDATE `approvals` SET `payload` = json_object(
  'operation', 'profile_edit',
  'input', json_set(`payload` -> 'changes', '$.id', `payload` ->> 'id'),
  'subject', `subject`, 'title', `title`, 'before', json_object(),
  'after', json((SELECT json_group_object(`key`, coalesce(`value` || '', '')) FROM json_each(`payload`, '$.changes'))),
  'by', `payload` ->> 'by', 'evidence', json(`payload` -> 'evidence')
) WHERE `kind` = 'profile' AND `payload` ->> 'changes' IS NOT NULL;--> statement-breakpoint
UPDATE `approvals` SET `payload` = json_object(
  'operation', 'article_rename',
  'input', json_object('id', `payload` ->> 'id', 'slug', `payload` ->> 'slug'),
  'subject', `subject`, 'title', `title`, 'before', json_object(), 'after', json_object('slug', `payload` ->> 'slug'),
  'by', 'token', 'evidence', json_array()
) WHERE `kind` = 'rename' AND `payload` ->> 'slug' IS NOT NULL;--> statement-breakpoint
UPDATE `approvals` SET `payload` = json_object(
  'operation', 'topic_add', 'input', json(`payload`),
  'subject', `subject`, 'title', `title`, 'before', json_object(), 'after', json(`payload`),
  'by', 'agent', 'evidence', json_array()
) WHERE `kind` = 'idea' AND `payload` ->> 'angle' IS NOT NULL;--> statement-breakpoint
UPDATE `approvals` SET `payload` = json_set(json_remove(`payload`, '$.plan'),
  '$.page', json(CASE
    WHEN `payload` ->> '$.plan.subject' IS NOT NULL
    THEN json_object('about', coalesce(`payload` ->> '$.plan.about', 'profile'), 'subject', `payload` ->> '$.plan.subject')
  END),
  '$.suggestion', json(CASE WHEN `payload` ->> '$.plan.does' != 'by-hand' THEN json_object(
    'operation', CASE `payload` ->> '$.plan.does'
      WHEN 'add-topic' THEN 'topic_add' WHEN 'add-profile' THEN 'profile_add' ELSE 'profile_edit' END,
    'input', json(CASE `payload` ->> '$.plan.does'
      WHEN 'correct-profile' THEN json_set(`payload` -> '$.plan.fields', '$.id', `payload` ->> '$.plan.subject')
      ELSE `payload` -> '$.plan.fields' END),
    'subject', coalesce(`payload` ->> '$.plan.subject', `subject`), 'title', `title`, 'before', json_object(),
    'after', json((SELECT json_group_object(`key`, coalesce(`value` || '', '')) FROM json_each(`payload`, '$.plan.fields'))),
    'by', 'agent', 'evidence', json_array()
  ) END)
) WHERE `kind` = 'proposal' AND `payload` ->> 'plan' IS NOT NULL;
