-- Drafted from the spec by make migration.
-- +goose Up
CREATE TABLE "remarks" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "item_id" INTEGER REFERENCES "items" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "shelf_id" INTEGER REFERENCES "shelves" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "body" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
ALTER TABLE "items" ADD COLUMN "sold" INTEGER NOT NULL DEFAULT false;
CREATE INDEX "remarks_by_item_id" ON "remarks" ("item_id", workspace_id, id) WHERE "item_id" IS NOT NULL;
CREATE INDEX "remarks_by_shelf_id" ON "remarks" ("shelf_id", workspace_id, id) WHERE "shelf_id" IS NOT NULL;
CREATE INDEX "remarks_by_updated_at" ON "remarks" (workspace_id, "updated_at", id);
CREATE INDEX "remarks_by_workspace" ON "remarks" (workspace_id, id);
