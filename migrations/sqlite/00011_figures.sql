-- Drafted from the spec by make migration.
-- +goose Up
DROP INDEX "metrics_by_mobile_app_id_source_id_date";
DROP INDEX "metrics_by_product_id_source_id_date";
CREATE TABLE "exchange_rates" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "date" TEXT NOT NULL,
    "base" TEXT NOT NULL,
    "quote" TEXT NOT NULL,
    "rate" REAL NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
ALTER TABLE "decisions" ADD COLUMN "decided_at" TEXT;
ALTER TABLE "decisions" ADD COLUMN "target_measure" TEXT;
ALTER TABLE "decisions" ADD COLUMN "target_change_percent" REAL;
ALTER TABLE "metrics" ADD COLUMN "ad_spend" INTEGER;
ALTER TABLE "metrics" ADD COLUMN "uninstalls" INTEGER;
ALTER TABLE "metrics" ADD COLUMN "crashes" INTEGER;
ALTER TABLE "metrics" ADD COLUMN "currency" TEXT;
CREATE INDEX "decisions_by_decided_at" ON "decisions" (workspace_id, "decided_at", id);
CREATE UNIQUE INDEX "metrics_by_mobile_app_id_source_id_date_currency" ON "metrics" ("mobile_app_id", "source_id", "date", "currency") WHERE "mobile_app_id" IS NOT NULL;
CREATE UNIQUE INDEX "metrics_by_product_id_source_id_date_currency" ON "metrics" ("product_id", "source_id", "date", "currency") WHERE "product_id" IS NOT NULL;
CREATE INDEX "exchange_rates_by_date" ON "exchange_rates" (workspace_id, "date", id);
CREATE UNIQUE INDEX "exchange_rates_by_date_base_quote" ON "exchange_rates" (workspace_id, "date", "base", "quote");
CREATE INDEX "exchange_rates_by_updated_at" ON "exchange_rates" (workspace_id, "updated_at", id);
CREATE INDEX "exchange_rates_by_workspace" ON "exchange_rates" (workspace_id, id);
UPDATE "metrics" SET "currency" = (SELECT w.currency FROM workspaces w WHERE w.id = metrics.workspace_id);
-- History holds amounts too, and a revert must bring them back in the currency that they were in.
UPDATE changes SET old_values = '{"currency":"' || w.currency || '",' || substr(old_values, 2)
    FROM workspaces w WHERE w.id = changes.workspace_id AND kind = 'metric' AND action = 'delete' AND old_values LIKE '{"%';
UPDATE changes SET new_values = '{"currency":"' || w.currency || '",' || substr(new_values, 2)
    FROM workspaces w WHERE w.id = changes.workspace_id AND kind = 'metric' AND action = 'create' AND new_values LIKE '{"%';
-- Set in the parts that were written before rows had currencies. Later ones name their measures and currencies themselves.
ALTER TABLE metric_undo ADD COLUMN former_currency TEXT;
UPDATE metric_undo SET former_currency = w.currency
    FROM changes c JOIN workspaces w ON w.id = c.workspace_id WHERE c.action = 'metrics-written' AND c.undo = metric_undo.batch;
UPDATE "decisions" SET "decided_at" = substr("created_at", 1, 10);
