-- +goose Up
-- Deliveries are kept for good, with a digest of their rows that tells a replay from a reused id.
ALTER TABLE webhook_deliveries ADD COLUMN content TEXT NOT NULL DEFAULT '';
DROP INDEX webhook_deliveries_by_age;
