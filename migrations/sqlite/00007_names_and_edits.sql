-- Drafted from the spec by make migration.
-- +goose Up
DROP INDEX "directions_by_name";
DROP INDEX "products_by_name";
DROP INDEX "apps_by_name";
DROP INDEX "pages_by_title";
DROP INDEX "sprints_by_name";
DROP INDEX "folders_by_name";
DROP INDEX "forms_by_title";
DROP INDEX "files_by_name";
DROP INDEX "sources_by_name";
DROP INDEX "tags_by_name";
DROP INDEX "tasks_by_owner";
ALTER TABLE "directions" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "products" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "products" ADD COLUMN "owner_folded" TEXT;
ALTER TABLE "apps" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "apps" ADD COLUMN "package_id_folded" TEXT;
ALTER TABLE "pages" ADD COLUMN "title_folded" TEXT;
ALTER TABLE "sprints" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "folders" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "forms" ADD COLUMN "title_folded" TEXT;
ALTER TABLE "files" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "sources" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "tags" ADD COLUMN "name_folded" TEXT;
ALTER TABLE "tasks" ADD COLUMN "owner_folded" TEXT;
ALTER TABLE "comments" ADD COLUMN "edited_at" TEXT;
CREATE INDEX "directions_by_name" ON "directions" (workspace_id, "name_folded", id);
CREATE INDEX "products_by_name" ON "products" (workspace_id, "name_folded", id);
CREATE INDEX "apps_by_name" ON "apps" (workspace_id, "name_folded", id);
CREATE INDEX "apps_by_package_id" ON "apps" (workspace_id, "package_id_folded", id) WHERE "package_id" IS NOT NULL;
CREATE INDEX "pages_by_title" ON "pages" (workspace_id, "title_folded", id);
CREATE INDEX "sprints_by_name" ON "sprints" (workspace_id, "name_folded", id);
CREATE INDEX "folders_by_name" ON "folders" (workspace_id, "name_folded", id);
CREATE INDEX "forms_by_title" ON "forms" (workspace_id, "title_folded", id);
CREATE INDEX "files_by_name" ON "files" (workspace_id, "name_folded", id);
CREATE INDEX "sources_by_name" ON "sources" (workspace_id, "name_folded", id);
CREATE INDEX "tags_by_name" ON "tags" (workspace_id, "name_folded", id);
CREATE INDEX "tasks_by_owner" ON "tasks" (workspace_id, "owner_folded", id) WHERE "owner" IS NOT NULL;
-- Comments that were edited before there was a mark for it.
UPDATE "comments" SET "edited_at" = (
    SELECT max(c.created_at) FROM changes c
    WHERE c.workspace_id = comments.workspace_id AND c.kind = 'comment' AND c.record_id = comments.id AND c.action = 'update'
);
