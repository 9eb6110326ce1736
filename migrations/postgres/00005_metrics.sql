-- +goose Up
-- The counted daily figures of one product or app, 32 days to a row. They follow from the table metrics.
CREATE TABLE metric_rollups (
    workspace_id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    block BIGINT NOT NULL,
    subject_id BIGINT NOT NULL,
    days BYTEA NOT NULL,
    PRIMARY KEY (workspace_id, kind, block, subject_id)
);
CREATE INDEX metric_rollups_by_subject ON metric_rollups (subject_id, kind, block);

-- What a batch of metric rows changed, for reverting it. Its entry in history names the batch.
CREATE TABLE metric_undo (
    batch TEXT NOT NULL,
    part BIGINT NOT NULL,
    edits BYTEA NOT NULL,
    PRIMARY KEY (batch, part)
);

-- Checking a signature takes the secret itself, so it cannot be kept as a hash.
CREATE TABLE webhook_secrets (
    source_id BIGINT NOT NULL PRIMARY KEY REFERENCES sources (id) ON DELETE CASCADE DEFERRABLE INITIALLY IMMEDIATE,
    secret TEXT NOT NULL
);

-- The deliveries of the last day, by a digest of their ids, so that none is stored twice.
CREATE TABLE webhook_deliveries (
    source_id BIGINT NOT NULL,
    digest TEXT NOT NULL,
    received_at TEXT NOT NULL,
    PRIMARY KEY (source_id, digest)
);
CREATE INDEX webhook_deliveries_by_age ON webhook_deliveries (source_id, received_at);
