-- +goose Up
-- A long value that an update changed only in part is null in old_values and new_values. The column patches
-- says how to build it from a base.
ALTER TABLE changes ADD COLUMN patches TEXT;
ALTER TABLE changes ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;
CREATE INDEX changes_erased ON changes (workspace_id, id) WHERE erased;

-- Whole copies of long values. Each belongs to one record, and is erased with that record's past.
CREATE TABLE change_bases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    record_id INTEGER NOT NULL,
    field TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX change_bases_by_record ON change_bases (workspace_id, kind, record_id, field, id);
