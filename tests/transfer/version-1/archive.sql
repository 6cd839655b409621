PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE changes (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            ref TEXT NOT NULL UNIQUE);
INSERT INTO "changes" VALUES(2,'mail:pek2b67kogxq');
INSERT INTO "changes" VALUES(3,'mail:ppsys5sydsjt');
INSERT INTO "changes" VALUES(5,'note:6jyeldkjzby5');
INSERT INTO "changes" VALUES(7,'note:r2ckr6hnzwx2');
INSERT INTO "changes" VALUES(8,'mail:rajp6vpzatim');
CREATE TABLE contacts (address TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "contacts" VALUES('priya@fernway.example','Priya Raman');
CREATE TABLE cursors (
            source TEXT NOT NULL,
            key TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (source, key)) WITHOUT ROWID;
INSERT INTO "cursors" VALUES('mail','file:05d404c727d9cda6','317:1798202229836279087 + ');
INSERT INTO "cursors" VALUES('mail','file:6bcd3f4ca766a456','303:1798202229838101263 + ');
INSERT INTO "cursors" VALUES('mail','file:6c7e516fbb476eee','338:1798202229834581984 + ');
INSERT INTO "cursors" VALUES('mail','held','yes');
INSERT INTO "cursors" VALUES('mail','marks-sent','yes');
INSERT INTO "cursors" VALUES('notes','file:3232cf33f5ffaa3b','57:1772470800000000000 + ');
INSERT INTO "cursors" VALUES('notes','held','yes');
CREATE TABLE items (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            ref TEXT NOT NULL UNIQUE,
            identity TEXT NOT NULL,
            current INTEGER NOT NULL DEFAULT 1,
            trashed INTEGER NOT NULL DEFAULT 0,
            at INTEGER NOT NULL,
            stored INTEGER NOT NULL,
            thread INTEGER NOT NULL,
            genre TEXT NOT NULL,
            origin TEXT NOT NULL,
            weight REAL NOT NULL,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            written TEXT NOT NULL,
            url TEXT NOT NULL,
            path TEXT NOT NULL,
            title TEXT NOT NULL,
            details TEXT NOT NULL,
            text TEXT NOT NULL,
            quoted TEXT NOT NULL);
INSERT INTO "items" VALUES(2,'mail:pek2b67kogxq','5xz6t3d2zsp3',1,0,1772442000,1772499600,2,'message','owner',1.0,'mail','h223usulunelbbzegubs','2026-03-02T10:00:00+01:00','','/home/maya/mailbox/sent/2.eml','Re: Plan','{"threads":["2@mail.example","1@mail.example"],"labels":["sent"]}','Sure, I''ll send it by Friday.','');
INSERT INTO "items" VALUES(3,'mail:ppsys5sydsjt','cdh3jpid2cbx',1,0,1772438400,1772499600,2,'message','other',1.0,'mail','xrk4cya3xrfehb7f524i','2026-03-02T09:00:00+01:00','','/home/maya/mailbox/inbox/1.eml','Plan','{"threads":["1@mail.example","aiutm2bkywog","h7zkcx26xihn"],"labels":["inbox"]}','Could you send me the headcount plan by Friday?','');
INSERT INTO "items" VALUES(4,'note:6jyeldkjzby5','mdtoc23btwhs',0,0,1772449200,1772499600,4,'document','owner',1.0,'note','q6c4uvmrfzezmjpkp2ah','2026-03-02T12:00:00+01:00','','/home/maya/notes/plans.md','plans','{"tasks":[{"key":"jlbobzn6pmju","text":"Renew the lease","due":"2026-03-09"},{"key":"olnpej7f7sxy","text":"Book the ferry"}]}','- [ ] Renew the lease due 2026-03-09
- [ ] Book the ferry','');
INSERT INTO "items" VALUES(5,'note:r2ckr6hnzwx2','mdtoc23btwhs',1,0,1772470800,1772499600,4,'document','owner',1.0,'note','q6c4uvmrfzezmjpkp2ah','2026-03-02T18:00:00+01:00','','/home/maya/notes/plans.md','plans','{"tasks":[{"key":"jlbobzn6pmju","text":"Renew the lease","due":"2026-03-09"},{"key":"olnpej7f7sxy","text":"Book the ferry","done":true}]}','- [ ] Renew the lease due 2026-03-09
- [x] Book the ferry','');
CREATE TABLE joined (thread INTEGER PRIMARY KEY, became INTEGER NOT NULL);
CREATE TABLE links (link TEXT PRIMARY KEY, thread INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO "links" VALUES('bmfdumttegx7',1);
INSERT INTO "links" VALUES('ic3lkmdgwe3i',2);
INSERT INTO "links" VALUES('kfochiwkinqt',2);
INSERT INTO "links" VALUES('l3z65irctqw7',2);
INSERT INTO "links" VALUES('mdtoc23btwhs',4);
INSERT INTO "links" VALUES('nnyvcs7fwjhs',2);
INSERT INTO "links" VALUES('vhziiiwnfyhc',1);
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "notes" VALUES('addresses','4xty2pm6pjyo');
INSERT INTO "notes" VALUES('people','pwg47mnmbk5t');
INSERT INTO "notes" VALUES('news','juinjxe7gidv');
INSERT INTO "notes" VALUES('themes','dv22ehwiareo');
CREATE TABLE people (
            person INTEGER PRIMARY KEY,
            address TEXT NOT NULL,
            name TEXT NOT NULL,
            UNIQUE (address, name));
INSERT INTO "people" VALUES(2,'maya@fernway.example','Maya Lind');
INSERT INTO "people" VALUES(3,'priya@fernway.example','Priya Raman');
INSERT INTO "people" VALUES(4,'tom@fernway.example','Tom Okafor');
CREATE TABLE queue (
            item INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
            state TEXT NOT NULL,
            previous INTEGER REFERENCES items ON DELETE SET NULL,
            progress INTEGER NOT NULL DEFAULT 0,
            reason TEXT NOT NULL DEFAULT '');
INSERT INTO "queue" VALUES(3,'reread',NULL,0,'');
CREATE TABLE refusals (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            source TEXT NOT NULL,
            item INTEGER REFERENCES items ON DELETE CASCADE,
            proposal TEXT NOT NULL,
            reason TEXT NOT NULL);
CREATE TABLE roles (
            item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
            position INTEGER NOT NULL,
            role TEXT NOT NULL,
            person INTEGER NOT NULL REFERENCES people,
            PRIMARY KEY (item, position)) WITHOUT ROWID;
INSERT INTO "roles" VALUES(2,0,'author',2);
INSERT INTO "roles" VALUES(2,1,'to',3);
INSERT INTO "roles" VALUES(3,0,'author',3);
INSERT INTO "roles" VALUES(3,1,'to',2);
INSERT INTO "roles" VALUES(3,2,'cc',4);
INSERT INTO "roles" VALUES(4,0,'author',2);
INSERT INTO "roles" VALUES(5,0,'author',2);
CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            started TEXT NOT NULL,
            finished TEXT,
            ok INTEGER);
INSERT INTO "runs" VALUES(1798202229,'2026-03-03T02:00:00+01:00','2026-03-03T02:00:00+01:00',1);
INSERT INTO "runs" VALUES(1798202231,'2026-03-03T02:00:00+01:00','2026-03-03T02:00:00+01:00',1);
CREATE TABLE sightings (
            item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
            source TEXT NOT NULL,
            PRIMARY KEY (item, source)) WITHOUT ROWID;
INSERT INTO "sightings" VALUES(2,'mail');
INSERT INTO "sightings" VALUES(3,'mail');
INSERT INTO "sightings" VALUES(4,'notes');
INSERT INTO "sightings" VALUES(5,'notes');
CREATE TABLE skips (
            source TEXT NOT NULL,
            place TEXT NOT NULL,
            reason TEXT NOT NULL,
            PRIMARY KEY (source, place)) WITHOUT ROWID;
CREATE TABLE sources (
            name TEXT PRIMARY KEY,
            since TEXT,
            last_attempt TEXT,
            last_success TEXT,
            error TEXT);
INSERT INTO "sources" VALUES('mail',NULL,'2026-03-03T02:00:00+01:00','2026-03-03T02:00:00+01:00',NULL);
INSERT INTO "sources" VALUES('notes',NULL,'2026-03-03T02:00:00+01:00','2026-03-03T02:00:00+01:00',NULL);
CREATE TABLE usage (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            source TEXT NOT NULL,
            tokens INTEGER NOT NULL,
            cost REAL NOT NULL,
            PRIMARY KEY (run, source)) WITHOUT ROWID;
CREATE INDEX items_by_identity ON items (identity);
CREATE INDEX items_by_thread ON items (thread);
CREATE INDEX items_by_genre ON items (genre, at) WHERE genre != 'message';
CREATE INDEX joined_by_outcome ON joined (became);
CREATE INDEX roles_by_person ON roles (person);
CREATE INDEX queue_by_previous ON queue (previous) WHERE previous IS NOT NULL;
CREATE INDEX refusals_by_item ON refusals (item);
CREATE TRIGGER last_role_gone AFTER DELETE ON roles
            WHEN NOT EXISTS (SELECT 1 FROM roles WHERE person = old.person)
            BEGIN DELETE FROM people WHERE person = old.person; END;
CREATE VIEW parties AS
            SELECT item, role, address FROM roles JOIN people USING (person) WHERE address != '';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1798202231);
INSERT INTO "sqlite_sequence" VALUES('items',5);
INSERT INTO "sqlite_sequence" VALUES('changes',8);
COMMIT;
