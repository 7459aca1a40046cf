CREATE TABLE `troubles` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`subject` text NOT NULL,
	`cause` text NOT NULL,
	`state` text NOT NULL,
	`current` integer,
	`lasting` integer NOT NULL,
	`title` text NOT NULL,
	`detail` text NOT NULL,
	`quotable` integer NOT NULL,
	`cure` text NOT NULL,
	`actions` text NOT NULL,
	`run_id` text,
	`urgent` integer NOT NULL,
	`weight` integer NOT NULL,
	`items` text NOT NULL,
	`follows` text NOT NULL,
	`since` integer NOT NULL,
	`show_at` integer,
	`expires_at` integer,
	`ended_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `troubles_id` ON `troubles` (`owner_id`,`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `troubles_current` ON `troubles` (`owner_id`,`current`,`kind`,`subject`,`cause`);--> statement-breakpoint
CREATE INDEX `troubles_of_kind` ON `troubles` (`kind`) WHERE current is not null;--> statement-breakpoint
CREATE INDEX `troubles_since` ON `troubles` (`owner_id`,`since`);--> statement-breakpoint
CREATE INDEX `troubles_show` ON `troubles` (`owner_id`,`show_at`) WHERE show_at is not null;--> statement-breakpoint
CREATE INDEX `troubles_expiry` ON `troubles` (`owner_id`,`expires_at`) WHERE expires_at is not null;--> statement-breakpoint
DROP INDEX `approvals_incidents`;--> statement-breakpoint
ALTER TABLE `approvals` ADD `deadline` integer;--> statement-breakpoint
ALTER TABLE `chat_jobs` ADD `step` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `chat_jobs` ADD `run_id` text;--> statement-breakpoint
ALTER TABLE `chat_jobs` ADD `retries` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `assignments` ADD `retries` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `outbox` ADD `held` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `proposals` ADD `step` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `proposals` ADD `run_id` text;--> statement-breakpoint
ALTER TABLE `proposals` ADD `retries` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `proposals` ADD `due_at` integer;--> statement-breakpoint
CREATE INDEX `proposals_due` ON `proposals` (`owner_id`,`due_at`) WHERE due_at is not null;--> statement-breakpoint
-- Each incident becomes a trouble. Its subject, such as "feed:f_1", held the kind and the subject.
WITH old AS (
  SELECT *, iif(json_valid(payload), payload, '{}') AS report,
    substr(subject, 1, instr(subject || ':', ':') - 1) AS head,
    substr(subject, instr(subject || ':', ':') + 1) AS rest
  FROM approvals WHERE kind = 'escalation'
), kinded AS (
  SELECT *,
    CASE
      WHEN head = 'assignment' THEN 'stuck-article'
      WHEN head = 'interview' THEN iif(title LIKE 'Somebody%', 'not-agreed', 'stuck-interview')
      WHEN head IN ('failing', 'traffic') OR subject LIKE 'outage:task:%' THEN 'run'
      WHEN subject = 'outage:RELEASE_FAILED' THEN 'releases'
      WHEN head = 'outage' AND rest <> upper(rest) THEN 'provider'
      WHEN head = 'outbox' THEN iif(title LIKE '%unknown outcome', 'unknown-outcome', 'undelivered')
      WHEN head = 'month-cap' THEN 'cap'
      WHEN head = 'outreach-paused' THEN 'switch'
      ELSE head
    END AS new_kind,
    CASE
      WHEN subject LIKE 'outage:task:%' THEN substr(rest, 6)
      WHEN head = 'traffic' THEN 'traffic'
      WHEN head = 'outreach-paused' THEN 'outreach'
      WHEN head = 'month-cap' OR (head = 'outage' AND rest = upper(rest)) THEN ''
      ELSE rest
    END AS new_subject
  FROM old
), linked AS (
  SELECT *,
    CASE new_kind
      WHEN 'stuck-article' THEN (SELECT run_id FROM assignments a WHERE a.owner_id = kinded.owner_id AND a.id = rest AND stuck IS NOT NULL)
      WHEN 'stuck-interview' THEN (SELECT run_id FROM interviews i WHERE i.owner_id = kinded.owner_id AND i.id = rest AND stuck IS NOT NULL)
      WHEN 'run' THEN (SELECT run_id FROM run_failures f WHERE f.owner_id = kinded.owner_id AND f.task = new_subject ORDER BY last_at DESC LIMIT 1)
    END AS run_id,
    CASE new_kind
      WHEN 'run' THEN (SELECT json_group_object(f.subject, json('true')) FROM run_failures f WHERE f.owner_id = kinded.owner_id AND f.task = new_subject)
      WHEN 'outage' THEN (SELECT json_group_object(f.task || '/' || f.subject, json('true')) FROM run_failures f WHERE f.owner_id = kinded.owner_id AND f.code = rest)
      WHEN 'hung' THEN (SELECT json_group_object(substr(f.subject, 6), json('true')) FROM faults f WHERE f.owner_id = kinded.owner_id AND f.subject LIKE 'hung:%')
      ELSE '{}'
    END AS items
  FROM kinded
), caused AS (
  SELECT *,
    CASE
      WHEN new_kind = 'outage' THEN rest
      WHEN new_kind = 'cap' THEN 'MONTH_CAP'
      WHEN new_kind = 'outreach-smtp' THEN iif(report ->> 'cure' LIKE '%mail test', 'SMTP_UNTESTED', 'NO_SMTP')
      WHEN subject = 'switch:model' AND EXISTS (SELECT 1 FROM faults f WHERE f.owner_id = linked.owner_id AND f.subject = 'model-key') THEN 'KEY'
      ELSE coalesce((SELECT code FROM runs r WHERE r.owner_id = linked.owner_id AND r.id = linked.run_id), '')
    END AS cause,
    -- An acknowledged incident went on for as long as something else remembered it.
    decided_at IS NULL OR (state = 'approved' AND (
      run_id IS NOT NULL OR items <> '{}' OR new_kind IN ('retracted', 'soft-cap', 'cap', 'outreach-smtp')
      OR EXISTS (SELECT 1 FROM faults f WHERE f.owner_id = linked.owner_id AND f.subject IN (linked.subject, iif(linked.subject = 'switch:model', 'model-key', '')))
    )) AS goes_on
  FROM linked
), ranked AS (
  SELECT *, goes_on AND row_number() OVER (PARTITION BY owner_id, new_kind, new_subject, cause ORDER BY goes_on DESC, decided_at IS NULL DESC, seq DESC) = 1 AS is_current
  FROM caused
)
INSERT INTO troubles (owner_id, id, kind, subject, cause, state, current, lasting, title, detail, quotable, cure, actions,
  run_id, urgent, weight, items, follows, since, expires_at, ended_at)
SELECT owner_id, id, new_kind, new_subject, cause,
  CASE WHEN state = 'approved' THEN 'dismissed' WHEN is_current THEN 'open' WHEN state = 'void' THEN 'mended' ELSE 'obsolete' END,
  nullif(is_current, 0),
  new_kind NOT IN ('unknown-outcome', 'undelivered', 'channel', 'extraction', 'erased', 'interview-mail', 'mail-unread', 'restore', 'not-agreed'),
  title, coalesce(report ->> 'cause', ''), coalesce(report ->> 'quotable', 0), coalesce(report ->> 'cure', ''), coalesce(report -> 'actions', '[]'),
  run_id, urgent,
  CASE WHEN new_kind IN ('unknown-outcome', 'dead-letter', 'stuck-interview') THEN 4 WHEN new_kind IN ('stuck-article', 'run') THEN 2 ELSE 0 END,
  items, '[]', created_at,
  iif(is_current, created_at + 86400000 * CASE new_kind WHEN 'soft-cap' THEN 1 WHEN 'cap' THEN 31 WHEN 'run' THEN 31 WHEN 'outage' THEN 31 END, NULL),
  iif(is_current, NULL, coalesce(decided_at, created_at))
FROM ranked ORDER BY seq;--> statement-breakpoint
UPDATE approvals SET payload = json_quote(id) WHERE kind = 'escalation';--> statement-breakpoint
UPDATE approvals SET state = 'void', decided_at = created_at, decided_by = 'system', due_at = NULL, notify_at = NULL
WHERE kind = 'escalation' AND decided_at IS NULL
  AND EXISTS (SELECT 1 FROM troubles t WHERE t.owner_id = approvals.owner_id AND t.id = approvals.id AND t.current IS NULL);--> statement-breakpoint
-- A failure that nobody has been told of yet keeps the rest of its nine minutes.
INSERT OR IGNORE INTO troubles (owner_id, id, kind, subject, cause, state, current, lasting, title, detail, quotable, cure, actions,
  run_id, urgent, weight, items, follows, since, show_at, expires_at)
SELECT owner_id, 'ap_' || task || '_' || code, 'run', task, code, 'open', 1, 1, task || ' failed with ' || code,
  max(run_id) || ' ended with ' || code || '.', 0, 'Mend the cause. The timeline: nightdesk run show ' || max(run_id), '[]',
  max(run_id), 1, 2, json_group_object(subject, json('true')), json_array('outage::' || code), min(since), min(since) + 540000, max(last_at) + 8 * 86400000
FROM run_failures f
WHERE NOT handled AND NOT EXISTS (
  SELECT 1 FROM troubles t WHERE t.owner_id = f.owner_id AND t.current = 1 AND (t.run_id = f.run_id OR (t.kind = 'run' AND t.subject = f.task))
)
GROUP BY owner_id, task, code;--> statement-breakpoint
-- The driver looks at once at what was stuck without an incident, and at each proposal that has not been read.
UPDATE assignments SET due_at = created_at WHERE stuck IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM troubles t WHERE t.owner_id = assignments.owner_id AND t.current = 1 AND t.kind = 'stuck-article' AND t.subject = assignments.id
);--> statement-breakpoint
UPDATE interviews SET due_at = moved_at WHERE stuck IS NOT NULL AND NOT EXISTS (
  SELECT 1 FROM troubles t WHERE t.owner_id = interviews.owner_id AND t.current = 1 AND t.kind = 'stuck-interview' AND t.subject = interviews.id
);--> statement-breakpoint
UPDATE proposals SET due_at = received_at WHERE state = 'new';--> statement-breakpoint
-- A privacy request or a legal mail gets its deadline, and comes back if it was parked.
UPDATE approvals SET deadline = unixepoch(payload ->> 'answerBy') * 1000, state = 'open', due_at = coalesce(due_at, created_at)
WHERE kind = 'mail' AND decided_at IS NULL AND json_valid(payload) AND (title LIKE 'A privacy mail%' OR title LIKE 'A legal mail%');
