-- A made-up class. Never edit this file: it is what a server of format 1 stored.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE drafts (
    assignment TEXT, owner TEXT, draft TEXT NOT NULL, in_time TEXT, PRIMARY KEY (assignment, owner)
);
INSERT INTO "drafts" VALUES('hw1','8N73-62AL s001','{"opened":"2026-12-31T13:26:00.306948Z","saved":"2026-12-31T13:26:00.501370Z","answers":{"1.b1":"1,25","1.why":"Æble\nto"},"writers":{"1.b1":{"student":"s001","page":"page 0","turn":1},"1.why":{"student":"s001","page":"page 0","turn":1}},"attachments":[{"part":"1.why","name":"plot.png","copy":"record/files/2d711642b726b0440162.png"}],"uploaded":1}','{"opened":"2026-12-31T13:26:00.306948Z","saved":"2026-12-31T13:26:00.501370Z","answers":{"1.b1":"1,25","1.why":"Æble\nto"},"writers":{"1.b1":{"student":"s001","page":"page 0","turn":1},"1.why":{"student":"s001","page":"page 0","turn":1}},"attachments":[{"part":"1.why","name":"plot.png","copy":"record/files/2d711642b726b0440162.png"}],"uploaded":1}');
CREATE TABLE people (
    id TEXT PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL, secret TEXT NOT NULL UNIQUE
);
INSERT INTO "people" VALUES('student:s001','student','','1111111111111111111111111111111111111111');
INSERT INTO "people" VALUES('staff:marker','marker','Marker','2222222222222222222222222222222222222222');
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "secrets" VALUES('cookies','3333333333333333333333333333333333333333333333333333333333333333');
COMMIT;
