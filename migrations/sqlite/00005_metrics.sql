-- +goose Up
-- The counted daily figures of one product or app, 32 days to a row. They follow from the table metrics.
CREATE TABLE metric_rollups (
    workspace_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    block INTEGER NOT NULL,
    subject_id INTEGER NOT NULL,
    days BLOB NOT NULL,
    PRIMARY KEY (workspace_id, kind, block, subject_id)
) WITHOUT ROWID;
CREATE INDEX metric_rollups_by_subject ON metric_rollups (subject_id, kind, block);

-- What a batch of metric rows changed, for reverting it. Its entry in history names the batch.
CREATE TABLE metric_undo (
    batch TEXT NOT NULL,
    part INTEGER NOT NULL,
    edits BLOB NOT NULL,
    PRIMARY KEY (batch, part)
);

-- Checking a signature takes the secret itself, so it cannot be kept as a hash.
CREATE TABLE webhook_secrets (
    source_id INTEGER NOT NULL PRIMARY KEY REFERENCES sources (id) ON DELETE CASCADE DEFERRABLE INITIALLY IMMEDIATE,
    secret TEXT NOT NULL
);

-- The deliveries of the last day, by a digest of their ids, so that none is stored twice.
CREATE TABLE webhook_deliveries (
    source_id INTEGER NOT NULL,
    digest TEXT NOT NULL,
    received_at TEXT NOT NULL,
    PRIMARY KEY (source_id, digest)
);
CREATE INDEX webhook_deliveries_by_age ON webhook_deliveries (source_id, received_at);
