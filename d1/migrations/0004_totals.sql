CREATE TABLE `totals` (
	`seq` integer PRIMARY KEY NOT NULL,
	`owner_id` text NOT NULL,
	`name` text NOT NULL,
	`count` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `totals_name` ON `totals` (`owner_id`,`name`);
--> statement-breakpoint
INSERT INTO totals (owner_id, name, count)
SELECT owner_id, 'organisations', count(*) FROM organisations GROUP BY owner_id;
--> statement-breakpoint
CREATE TRIGGER total_organisations_insert AFTER INSERT ON organisations
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'organisations', 1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_organisations_delete AFTER DELETE ON organisations
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (OLD.owner_id, 'organisations', -1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
INSERT INTO totals (owner_id, name, count)
SELECT owner_id, 'outreach', count(*) FROM outbound_mails WHERE purpose IS 'outreach' AND sent_at IS NOT NULL GROUP BY owner_id;
--> statement-breakpoint
CREATE TRIGGER total_outreach_insert AFTER INSERT ON outbound_mails
WHEN NEW.purpose IS 'outreach' AND NEW.sent_at IS NOT NULL
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'outreach', 1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_outreach_delete AFTER DELETE ON outbound_mails
WHEN OLD.purpose IS 'outreach' AND OLD.sent_at IS NOT NULL
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (OLD.owner_id, 'outreach', -1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_outreach_update AFTER UPDATE OF purpose, sent_at ON outbound_mails
WHEN (NEW.purpose IS 'outreach' AND NEW.sent_at IS NOT NULL) != (OLD.purpose IS 'outreach' AND OLD.sent_at IS NOT NULL)
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'outreach', iif(NEW.purpose IS 'outreach' AND NEW.sent_at IS NOT NULL, 1, -1))
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
INSERT INTO totals (owner_id, name, count)
SELECT owner_id, 'inbound', count(*) FROM inbound_mails WHERE kind IS 'human' AND state IS NOT 'duplicate' GROUP BY owner_id;
--> statement-breakpoint
CREATE TRIGGER total_inbound_insert AFTER INSERT ON inbound_mails
WHEN NEW.kind IS 'human' AND NEW.state IS NOT 'duplicate'
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'inbound', 1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_inbound_delete AFTER DELETE ON inbound_mails
WHEN OLD.kind IS 'human' AND OLD.state IS NOT 'duplicate'
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (OLD.owner_id, 'inbound', -1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_inbound_update AFTER UPDATE OF kind, state ON inbound_mails
WHEN (NEW.kind IS 'human' AND NEW.state IS NOT 'duplicate') != (OLD.kind IS 'human' AND OLD.state IS NOT 'duplicate')
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'inbound', iif(NEW.kind IS 'human' AND NEW.state IS NOT 'duplicate', 1, -1))
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
INSERT INTO totals (owner_id, name, count)
SELECT owner_id, 'interviews', count(*) FROM interviews WHERE stage IS 'live' GROUP BY owner_id;
--> statement-breakpoint
CREATE TRIGGER total_interviews_insert AFTER INSERT ON interviews
WHEN NEW.stage IS 'live'
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'interviews', 1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_interviews_delete AFTER DELETE ON interviews
WHEN OLD.stage IS 'live'
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (OLD.owner_id, 'interviews', -1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_interviews_update AFTER UPDATE OF stage ON interviews
WHEN (NEW.stage IS 'live') != (OLD.stage IS 'live')
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'interviews', iif(NEW.stage IS 'live', 1, -1))
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
INSERT INTO totals (owner_id, name, count)
SELECT owner_id, 'backlinks', count(*) FROM backlinks WHERE found_at IS NOT NULL AND gone_at IS NULL GROUP BY owner_id;
--> statement-breakpoint
CREATE TRIGGER total_backlinks_insert AFTER INSERT ON backlinks
WHEN NEW.found_at IS NOT NULL AND NEW.gone_at IS NULL
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'backlinks', 1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_backlinks_delete AFTER DELETE ON backlinks
WHEN OLD.found_at IS NOT NULL AND OLD.gone_at IS NULL
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (OLD.owner_id, 'backlinks', -1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_backlinks_update AFTER UPDATE OF found_at, gone_at ON backlinks
WHEN (NEW.found_at IS NOT NULL AND NEW.gone_at IS NULL) != (OLD.found_at IS NOT NULL AND OLD.gone_at IS NULL)
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'backlinks', iif(NEW.found_at IS NOT NULL AND NEW.gone_at IS NULL, 1, -1))
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
INSERT INTO totals (owner_id, name, count)
SELECT owner_id, 'proposalsReceived', count(*) FROM proposals GROUP BY owner_id;
--> statement-breakpoint
CREATE TRIGGER total_proposals_received_insert AFTER INSERT ON proposals
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'proposalsReceived', 1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_proposals_received_delete AFTER DELETE ON proposals
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (OLD.owner_id, 'proposalsReceived', -1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
INSERT INTO totals (owner_id, name, count)
SELECT owner_id, 'proposalsCarriedOut', count(*) FROM proposals WHERE state IS 'done' GROUP BY owner_id;
--> statement-breakpoint
CREATE TRIGGER total_proposals_carried_out_insert AFTER INSERT ON proposals
WHEN NEW.state IS 'done'
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'proposalsCarriedOut', 1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_proposals_carried_out_delete AFTER DELETE ON proposals
WHEN OLD.state IS 'done'
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (OLD.owner_id, 'proposalsCarriedOut', -1)
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
--> statement-breakpoint
CREATE TRIGGER total_proposals_carried_out_update AFTER UPDATE OF state ON proposals
WHEN (NEW.state IS 'done') != (OLD.state IS 'done')
BEGIN
  INSERT INTO totals (owner_id, name, count) VALUES (NEW.owner_id, 'proposalsCarriedOut', iif(NEW.state IS 'done', 1, -1))
  ON CONFLICT (owner_id, name) DO UPDATE SET count = count + excluded.count;
END;
