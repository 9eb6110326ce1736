-- +goose Up
-- Rollups go by the measure's name. The server fills them, and metric_spans, when it starts.
DROP TABLE metric_rollups;
CREATE TABLE metric_rollups (
    workspace_id BIGINT NOT NULL,
    measure TEXT NOT NULL,
    block BIGINT NOT NULL,
    shard BIGINT NOT NULL,
    entries BYTEA NOT NULL,
    PRIMARY KEY (workspace_id, measure, block, shard)
);
-- Packed figures gain little from compression, and are read often.
ALTER TABLE metric_rollups ALTER COLUMN entries SET STORAGE EXTERNAL;
CREATE INDEX metric_rollups_by_shard ON metric_rollups (workspace_id, shard, block);

-- The first and last day of each source's figures in a shard.
CREATE TABLE metric_spans (
    workspace_id BIGINT NOT NULL,
    measure TEXT NOT NULL,
    source_id BIGINT NOT NULL,
    shard BIGINT NOT NULL,
    first_day BIGINT NOT NULL,
    last_day BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, measure, source_id, shard)
);

-- The dates that reports of a whole account cover.
CREATE TABLE metric_coverage (
    workspace_id BIGINT NOT NULL,
    source_id BIGINT NOT NULL REFERENCES sources (id) ON DELETE CASCADE DEFERRABLE INITIALLY IMMEDIATE,
    batch TEXT NOT NULL,
    measure TEXT NOT NULL,
    first_date DATE NOT NULL,
    last_date DATE NOT NULL,
    PRIMARY KEY (source_id, batch, measure, first_date)
);
CREATE INDEX metric_coverage_by_workspace ON metric_coverage (workspace_id, first_date);

-- A compact copy of exchange_rates, which the server also fills when it starts.
CREATE TABLE exchange_rate_rollups (
    workspace_id BIGINT NOT NULL,
    base TEXT NOT NULL,
    quote TEXT NOT NULL,
    block BIGINT NOT NULL,
    rates BYTEA NOT NULL,
    PRIMARY KEY (workspace_id, base, quote, block)
);
