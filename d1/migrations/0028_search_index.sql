-- The words by which the cockpit's search finds a row. The rowid is eight times the row's seq, plus a number for its table.
-- The scope is one word for the owner and that number.
CREATE VIRTUAL TABLE search_index USING fts5(owner_id UNINDEXED, scope, words, tokenize = 'unicode61 remove_diacritics 2', detail = column, columnsize = 0);
--> statement-breakpoint
-- Otherwise the words of an erased row would stay in the index until its next merge.
INSERT INTO search_index (search_index, rank) VALUES ('secure-delete', 1);
--> statement-breakpoint
INSERT INTO search_index (rowid, owner_id, scope, words)
SELECT seq * 8 + 0, owner_id, hex(owner_id) || 'x0', substr(coalesce(title, '') || ' ' || coalesce(keyword, '') || ' ' || coalesce(slug, ''), 1, 10000) FROM articles;
--> statement-breakpoint
CREATE TRIGGER search_articles_insert AFTER INSERT ON articles
BEGIN
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 0, NEW.owner_id, hex(NEW.owner_id) || 'x0', substr(coalesce(NEW.title, '') || ' ' || coalesce(NEW.keyword, '') || ' ' || coalesce(NEW.slug, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_articles_update AFTER UPDATE OF title, keyword, slug ON articles
WHEN NEW.title IS NOT OLD.title OR NEW.keyword IS NOT OLD.keyword OR NEW.slug IS NOT OLD.slug
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 0;
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 0, NEW.owner_id, hex(NEW.owner_id) || 'x0', substr(coalesce(NEW.title, '') || ' ' || coalesce(NEW.keyword, '') || ' ' || coalesce(NEW.slug, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_articles_delete AFTER DELETE ON articles
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 0;
END;
--> statement-breakpoint
INSERT INTO search_index (rowid, owner_id, scope, words)
SELECT seq * 8 + 1, owner_id, hex(owner_id) || 'x1', substr(coalesce(title, '') || ' ' || coalesce(authors, '') || ' ' || coalesce(publisher, '') || ' ' || coalesce(year, '') || ' ' || coalesce(doi, '') || ' ' || coalesce(url, '') || ' ' || coalesce(file, ''), 1, 10000) FROM sources;
--> statement-breakpoint
CREATE TRIGGER search_sources_insert AFTER INSERT ON sources
BEGIN
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 1, NEW.owner_id, hex(NEW.owner_id) || 'x1', substr(coalesce(NEW.title, '') || ' ' || coalesce(NEW.authors, '') || ' ' || coalesce(NEW.publisher, '') || ' ' || coalesce(NEW.year, '') || ' ' || coalesce(NEW.doi, '') || ' ' || coalesce(NEW.url, '') || ' ' || coalesce(NEW.file, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_sources_update AFTER UPDATE OF title, authors, publisher, year, doi, url, file ON sources
WHEN NEW.title IS NOT OLD.title OR NEW.authors IS NOT OLD.authors OR NEW.publisher IS NOT OLD.publisher OR NEW.year IS NOT OLD.year OR NEW.doi IS NOT OLD.doi OR NEW.url IS NOT OLD.url OR NEW.file IS NOT OLD.file
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 1;
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 1, NEW.owner_id, hex(NEW.owner_id) || 'x1', substr(coalesce(NEW.title, '') || ' ' || coalesce(NEW.authors, '') || ' ' || coalesce(NEW.publisher, '') || ' ' || coalesce(NEW.year, '') || ' ' || coalesce(NEW.doi, '') || ' ' || coalesce(NEW.url, '') || ' ' || coalesce(NEW.file, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_sources_delete AFTER DELETE ON sources
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 1;
END;
--> statement-breakpoint
INSERT INTO search_index (rowid, owner_id, scope, words)
SELECT seq * 8 + 2, owner_id, hex(owner_id) || 'x2', substr(coalesce(name, '') || ' ' || coalesce(former_names, '') || ' ' || coalesce(city, '') || ' ' || coalesce(website, '') || ' ' || coalesce(description, ''), 1, 10000) FROM organisations;
--> statement-breakpoint
CREATE TRIGGER search_organisations_insert AFTER INSERT ON organisations
BEGIN
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 2, NEW.owner_id, hex(NEW.owner_id) || 'x2', substr(coalesce(NEW.name, '') || ' ' || coalesce(NEW.former_names, '') || ' ' || coalesce(NEW.city, '') || ' ' || coalesce(NEW.website, '') || ' ' || coalesce(NEW.description, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_organisations_update AFTER UPDATE OF name, former_names, city, website, description ON organisations
WHEN NEW.name IS NOT OLD.name OR NEW.former_names IS NOT OLD.former_names OR NEW.city IS NOT OLD.city OR NEW.website IS NOT OLD.website OR NEW.description IS NOT OLD.description
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 2;
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 2, NEW.owner_id, hex(NEW.owner_id) || 'x2', substr(coalesce(NEW.name, '') || ' ' || coalesce(NEW.former_names, '') || ' ' || coalesce(NEW.city, '') || ' ' || coalesce(NEW.website, '') || ' ' || coalesce(NEW.description, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_organisations_delete AFTER DELETE ON organisations
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 2;
END;
--> statement-breakpoint
INSERT INTO search_index (rowid, owner_id, scope, words)
SELECT seq * 8 + 3, owner_id, hex(owner_id) || 'x3', substr(coalesce(email, '') || ' ' || coalesce(person, ''), 1, 10000) FROM contacts;
--> statement-breakpoint
CREATE TRIGGER search_contacts_insert AFTER INSERT ON contacts
BEGIN
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 3, NEW.owner_id, hex(NEW.owner_id) || 'x3', substr(coalesce(NEW.email, '') || ' ' || coalesce(NEW.person, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_contacts_update AFTER UPDATE OF email, person ON contacts
WHEN NEW.email IS NOT OLD.email OR NEW.person IS NOT OLD.person
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 3;
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 3, NEW.owner_id, hex(NEW.owner_id) || 'x3', substr(coalesce(NEW.email, '') || ' ' || coalesce(NEW.person, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_contacts_delete AFTER DELETE ON contacts
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 3;
END;
--> statement-breakpoint
INSERT INTO search_index (rowid, owner_id, scope, words)
SELECT seq * 8 + 4, owner_id, hex(owner_id) || 'x4', substr(coalesce(subject, '') || ' ' || coalesce(sender, '') || ' ' || coalesce(text, ''), 1, 10000) FROM inbound_mails;
--> statement-breakpoint
CREATE TRIGGER search_inbound_mails_insert AFTER INSERT ON inbound_mails
BEGIN
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 4, NEW.owner_id, hex(NEW.owner_id) || 'x4', substr(coalesce(NEW.subject, '') || ' ' || coalesce(NEW.sender, '') || ' ' || coalesce(NEW.text, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_inbound_mails_update AFTER UPDATE OF subject, sender, text ON inbound_mails
WHEN NEW.subject IS NOT OLD.subject OR NEW.sender IS NOT OLD.sender OR NEW.text IS NOT OLD.text
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 4;
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 4, NEW.owner_id, hex(NEW.owner_id) || 'x4', substr(coalesce(NEW.subject, '') || ' ' || coalesce(NEW.sender, '') || ' ' || coalesce(NEW.text, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_inbound_mails_delete AFTER DELETE ON inbound_mails
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 4;
END;
--> statement-breakpoint
INSERT INTO search_index (rowid, owner_id, scope, words)
SELECT seq * 8 + 5, owner_id, hex(owner_id) || 'x5', substr(coalesce(subject, '') || ' ' || coalesce(recipient, '') || ' ' || coalesce(text, ''), 1, 10000) FROM outbound_mails
WHERE purpose != 'operator';
--> statement-breakpoint
-- Reports and alerts repeat the titles of everything else, so they stay out.
CREATE TRIGGER search_outbound_mails_insert AFTER INSERT ON outbound_mails
WHEN NEW.purpose != 'operator'
BEGIN
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 5, NEW.owner_id, hex(NEW.owner_id) || 'x5', substr(coalesce(NEW.subject, '') || ' ' || coalesce(NEW.recipient, '') || ' ' || coalesce(NEW.text, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_outbound_mails_update AFTER UPDATE OF subject, recipient, text ON outbound_mails
WHEN NEW.purpose != 'operator' AND (NEW.subject IS NOT OLD.subject OR NEW.recipient IS NOT OLD.recipient OR NEW.text IS NOT OLD.text)
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 5;
  INSERT INTO search_index (rowid, owner_id, scope, words)
  VALUES (NEW.seq * 8 + 5, NEW.owner_id, hex(NEW.owner_id) || 'x5', substr(coalesce(NEW.subject, '') || ' ' || coalesce(NEW.recipient, '') || ' ' || coalesce(NEW.text, ''), 1, 10000));
END;
--> statement-breakpoint
CREATE TRIGGER search_outbound_mails_delete AFTER DELETE ON outbound_mails
BEGIN
  DELETE FROM search_index WHERE rowid = OLD.seq * 8 + 5;
END;
