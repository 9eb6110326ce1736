-- +goose Up
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE workspaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    slug TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    timezone TEXT NOT NULL,
    currency TEXT NOT NULL,
    created_at TEXT NOT NULL
);

-- One row for each record that a write touched. The first row's id is the change's id, which the
-- other rows hold in part_of.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    part_of INTEGER,
    workspace_id INTEGER NOT NULL,
    operation TEXT NOT NULL,
    via TEXT NOT NULL,
    user_email TEXT NOT NULL,
    credential TEXT NOT NULL,
    credential_name TEXT NOT NULL,
    created_at TEXT NOT NULL,
    kind TEXT NOT NULL,
    family TEXT NOT NULL,
    record_id INTEGER NOT NULL,
    title TEXT NOT NULL,
    action TEXT NOT NULL,
    old_values TEXT,
    new_values TEXT,
    undo TEXT,
    reverted_by INTEGER
);
CREATE INDEX changes_by_workspace ON changes (workspace_id, id);
CREATE INDEX changes_by_record ON changes (workspace_id, kind, record_id, id);
CREATE INDEX changes_by_change ON changes (part_of) WHERE part_of IS NOT NULL;

CREATE TABLE idempotency_keys (
    workspace_id INTEGER NOT NULL,
    credential TEXT NOT NULL,
    operation TEXT NOT NULL,
    name TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    answer TEXT NOT NULL,
    created_at TEXT NOT NULL,
    PRIMARY KEY (workspace_id, credential, operation, name)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (workspace_id, created_at);

-- Terms arrive folded and stemmed, so the tokenizer only splits them at spaces.
-- detail=none would be smaller, but makes each prefix query copy its matches dozens of times.
CREATE VIRTUAL TABLE search_index USING fts5(terms, content='', contentless_delete=1, detail=column, tokenize='ascii');
-- Every lookup seeks in each segment, so they are merged early.
INSERT INTO search_index (search_index, rank) VALUES ('automerge', 2);
INSERT INTO search_index (search_index, rank) VALUES ('crisismerge', 4);
