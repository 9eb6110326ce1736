-- +goose Up
-- Rollups go by the measure's name. The server fills them, and metric_spans, when it starts.
DROP TABLE metric_rollups;
CREATE TABLE metric_rollups (
    workspace_id INTEGER NOT NULL,
    measure TEXT NOT NULL,
    block INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (workspace_id, measure, block, shard)
);
CREATE INDEX metric_rollups_by_shard ON metric_rollups (workspace_id, shard, block);

-- The first and last day of each source's figures in a shard.
CREATE TABLE metric_spans (
    workspace_id INTEGER NOT NULL,
    measure TEXT NOT NULL,
    source_id INTEGER NOT NULL,
    shard INTEGER NOT NULL,
    first_day INTEGER NOT NULL,
    last_day INTEGER NOT NULL,
    PRIMARY KEY (workspace_id, measure, source_id, shard)
) WITHOUT ROWID;

-- The dates that reports of a whole account cover.
CREATE TABLE metric_coverage (
    workspace_id INTEGER NOT NULL,
    source_id INTEGER NOT NULL REFERENCES sources (id) ON DELETE CASCADE DEFERRABLE INITIALLY IMMEDIATE,
    batch TEXT NOT NULL,
    measure TEXT NOT NULL,
    first_date TEXT NOT NULL,
    last_date TEXT NOT NULL,
    PRIMARY KEY (source_id, batch, measure, first_date)
);
CREATE INDEX metric_coverage_by_workspace ON metric_coverage (workspace_id, first_date);

-- A compact copy of exchange_rates, which the server also fills when it starts.
CREATE TABLE exchange_rate_rollups (
    workspace_id INTEGER NOT NULL,
    base TEXT NOT NULL,
    quote TEXT NOT NULL,
    block INTEGER NOT NULL,
    rates BLOB NOT NULL,
    PRIMARY KEY (workspace_id, base, quote, block)
);
