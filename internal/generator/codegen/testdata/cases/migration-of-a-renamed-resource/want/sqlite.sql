-- Drafted from the spec by make migration.
-- +goose Up
DROP INDEX "remarks_by_item_id";
DROP INDEX "parts_by_item_id";
DROP INDEX "items_by_parent_id";
DROP INDEX "items_by_updated_at";
DROP INDEX "items_by_workspace";
DROP INDEX "item_labels_by_target";
ALTER TABLE "items" RENAME TO "wares";
ALTER TABLE "item_labels" RENAME TO "ware_labels";
ALTER TABLE "remarks" RENAME COLUMN "item_id" TO "ware_id";
ALTER TABLE "parts" RENAME COLUMN "item_id" TO "ware_id";
ALTER TABLE "wares" RENAME COLUMN "state" TO "condition";
CREATE INDEX "remarks_by_ware_id" ON "remarks" ("ware_id", workspace_id, id) WHERE "ware_id" IS NOT NULL;
CREATE INDEX "parts_by_ware_id" ON "parts" ("ware_id", workspace_id, id);
CREATE INDEX "wares_by_parent_id" ON "wares" ("parent_id", workspace_id, id) WHERE "parent_id" IS NOT NULL;
CREATE INDEX "wares_by_updated_at" ON "wares" (workspace_id, "updated_at", id);
CREATE INDEX "wares_by_workspace" ON "wares" (workspace_id, id);
CREATE INDEX "ware_labels_by_target" ON "ware_labels" (target_id, record_id);
