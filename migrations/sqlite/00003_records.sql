-- Drafted from the spec by make migration.
-- +goose Up
CREATE TABLE "directions" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "summary" TEXT,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "products" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "direction_id" INTEGER NOT NULL REFERENCES "directions" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "summary" TEXT,
    "portfolio_status" TEXT NOT NULL,
    "product_focus" TEXT NOT NULL,
    "health_status" TEXT NOT NULL,
    "health_summary" TEXT,
    "monetization" TEXT NOT NULL,
    "is_revenue_generating" INTEGER NOT NULL,
    "is_favorite" INTEGER NOT NULL,
    "next_step" TEXT,
    "owner" TEXT,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "apps" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "direction_id" INTEGER REFERENCES "directions" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "platform" TEXT NOT NULL,
    "implementation_status" TEXT NOT NULL,
    "store_url" TEXT,
    "bundle_id" TEXT,
    "package_id" TEXT,
    "product_binding_status" TEXT NOT NULL,
    "product_candidate_name" TEXT,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "decisions" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "direction_id" INTEGER REFERENCES "directions" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "mobile_app_id" INTEGER REFERENCES "apps" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "title" TEXT NOT NULL,
    "decision" TEXT NOT NULL,
    "decision_type" TEXT NOT NULL,
    "rationale" TEXT,
    "owner" TEXT,
    "review_at" TEXT,
    "status" TEXT NOT NULL,
    "supersedes_decision_id" INTEGER REFERENCES "decisions" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "canon_rules" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "title" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "rule_type" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "pages" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "title" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "folder_id" INTEGER REFERENCES "folders" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "sections" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "page_id" INTEGER NOT NULL REFERENCES "pages" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "position" INTEGER NOT NULL,
    "heading" TEXT,
    "divider_top" TEXT NOT NULL,
    "divider_bottom" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "elements" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "section_id" INTEGER NOT NULL REFERENCES "sections" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "position" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "text" TEXT,
    "items" TEXT,
    "rows" TEXT,
    "tone" TEXT,
    "url" TEXT,
    "file_id" INTEGER REFERENCES "files" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "measure" TEXT,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "sprints" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "product_id" INTEGER NOT NULL REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "goal" TEXT,
    "starts_at" TEXT,
    "ends_at" TEXT,
    "status" TEXT NOT NULL,
    "folder_id" INTEGER REFERENCES "folders" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "folders" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "parent_id" INTEGER REFERENCES "folders" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "forms" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "title" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "form_fields" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "form_id" INTEGER NOT NULL REFERENCES "forms" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "position" INTEGER NOT NULL,
    "label" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "options" TEXT,
    "is_required" INTEGER NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "form_responses" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "form_id" INTEGER NOT NULL REFERENCES "forms" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "answers" TEXT,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "files" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "folder_id" INTEGER REFERENCES "folders" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "size" INTEGER NOT NULL,
    "media_type" TEXT NOT NULL,
    "checksum" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "sources" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "slug" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "freshness_days" INTEGER,
    "last_received_at" TEXT,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "metrics" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "mobile_app_id" INTEGER REFERENCES "apps" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "source_id" INTEGER NOT NULL REFERENCES "sources" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "date" TEXT NOT NULL,
    "installs" INTEGER,
    "active_users" INTEGER,
    "revenue" INTEGER,
    "rating" REAL,
    "crash_free" REAL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "tags" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "name" TEXT NOT NULL,
    "color" TEXT,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "tasks" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "title" TEXT NOT NULL,
    "description" TEXT,
    "product_id" INTEGER REFERENCES "products" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "direction_id" INTEGER REFERENCES "directions" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "mobile_app_id" INTEGER REFERENCES "apps" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "decision_id" INTEGER REFERENCES "decisions" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "sprint_id" INTEGER REFERENCES "sprints" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "owner" TEXT,
    "status" TEXT NOT NULL,
    "priority" TEXT NOT NULL,
    "due_at" TEXT,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "comments" (
    "workspace_id" INTEGER NOT NULL REFERENCES "workspaces" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "task_id" INTEGER REFERENCES "tasks" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "decision_id" INTEGER REFERENCES "decisions" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "page_id" INTEGER REFERENCES "pages" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "body" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "created_at" TEXT NOT NULL,
    "updated_at" TEXT NOT NULL,
    id INTEGER PRIMARY KEY AUTOINCREMENT
);
CREATE TABLE "task_tags" (
    "record_id" INTEGER NOT NULL REFERENCES "tasks" (id) DEFERRABLE INITIALLY IMMEDIATE,
    "target_id" INTEGER NOT NULL REFERENCES "tags" (id) DEFERRABLE INITIALLY IMMEDIATE,
    PRIMARY KEY (record_id, target_id)
) WITHOUT ROWID;
CREATE INDEX "directions_by_name" ON "directions" (workspace_id, lower("name"), id);
CREATE UNIQUE INDEX "directions_by_slug" ON "directions" (workspace_id, slug);
CREATE INDEX "directions_by_updated_at" ON "directions" (workspace_id, "updated_at", id);
CREATE INDEX "directions_by_workspace" ON "directions" (workspace_id, id);
CREATE INDEX "products_by_direction_id" ON "products" ("direction_id", workspace_id, id);
CREATE INDEX "products_by_name" ON "products" (workspace_id, lower("name"), id);
CREATE UNIQUE INDEX "products_by_slug" ON "products" (workspace_id, slug);
CREATE INDEX "products_by_updated_at" ON "products" (workspace_id, "updated_at", id);
CREATE INDEX "products_by_workspace" ON "products" (workspace_id, id);
CREATE INDEX "apps_by_direction_id" ON "apps" ("direction_id", workspace_id, id) WHERE "direction_id" IS NOT NULL;
CREATE INDEX "apps_by_name" ON "apps" (workspace_id, lower("name"), id);
CREATE INDEX "apps_by_product_id" ON "apps" ("product_id", workspace_id, id) WHERE "product_id" IS NOT NULL;
CREATE UNIQUE INDEX "apps_by_slug" ON "apps" (workspace_id, slug);
CREATE INDEX "apps_by_updated_at" ON "apps" (workspace_id, "updated_at", id);
CREATE INDEX "apps_by_workspace" ON "apps" (workspace_id, id);
CREATE INDEX "decisions_by_direction_id" ON "decisions" ("direction_id", workspace_id, id) WHERE "direction_id" IS NOT NULL;
CREATE INDEX "decisions_by_mobile_app_id" ON "decisions" ("mobile_app_id", workspace_id, id) WHERE "mobile_app_id" IS NOT NULL;
CREATE INDEX "decisions_by_product_id" ON "decisions" ("product_id", workspace_id, id) WHERE "product_id" IS NOT NULL;
CREATE INDEX "decisions_by_review_at" ON "decisions" (workspace_id, "review_at", id);
CREATE INDEX "decisions_by_supersedes_decision_id" ON "decisions" ("supersedes_decision_id", workspace_id, id) WHERE "supersedes_decision_id" IS NOT NULL;
CREATE INDEX "decisions_by_updated_at" ON "decisions" (workspace_id, "updated_at", id);
CREATE INDEX "decisions_by_workspace" ON "decisions" (workspace_id, id);
CREATE INDEX "canon_rules_by_updated_at" ON "canon_rules" (workspace_id, "updated_at", id);
CREATE INDEX "canon_rules_by_workspace" ON "canon_rules" (workspace_id, id);
CREATE INDEX "pages_by_folder_id" ON "pages" ("folder_id", workspace_id, id) WHERE "folder_id" IS NOT NULL;
CREATE INDEX "pages_by_product_id" ON "pages" ("product_id", workspace_id, id) WHERE "product_id" IS NOT NULL;
CREATE UNIQUE INDEX "pages_by_slug" ON "pages" (workspace_id, slug);
CREATE INDEX "pages_by_title" ON "pages" (workspace_id, lower("title"), id);
CREATE INDEX "pages_by_updated_at" ON "pages" (workspace_id, "updated_at", id);
CREATE INDEX "pages_by_workspace" ON "pages" (workspace_id, id);
CREATE INDEX "sections_by_page_id" ON "sections" ("page_id", workspace_id, id);
CREATE INDEX "sections_by_workspace" ON "sections" (workspace_id, id);
CREATE INDEX "elements_by_file_id" ON "elements" ("file_id", workspace_id, id) WHERE "file_id" IS NOT NULL;
CREATE INDEX "elements_by_product_id" ON "elements" ("product_id", workspace_id, id) WHERE "product_id" IS NOT NULL;
CREATE INDEX "elements_by_section_id" ON "elements" ("section_id", workspace_id, id);
CREATE INDEX "elements_by_workspace" ON "elements" (workspace_id, id);
CREATE INDEX "sprints_by_folder_id" ON "sprints" ("folder_id", workspace_id, id) WHERE "folder_id" IS NOT NULL;
CREATE INDEX "sprints_by_name" ON "sprints" (workspace_id, lower("name"), id);
CREATE INDEX "sprints_by_product_id" ON "sprints" ("product_id", workspace_id, id);
CREATE UNIQUE INDEX "sprints_by_slug" ON "sprints" (workspace_id, slug);
CREATE INDEX "sprints_by_starts_at" ON "sprints" (workspace_id, "starts_at", id);
CREATE INDEX "sprints_by_updated_at" ON "sprints" (workspace_id, "updated_at", id);
CREATE INDEX "sprints_by_workspace" ON "sprints" (workspace_id, id);
CREATE INDEX "folders_by_name" ON "folders" (workspace_id, lower("name"), id);
CREATE INDEX "folders_by_parent_id" ON "folders" ("parent_id", workspace_id, id) WHERE "parent_id" IS NOT NULL;
CREATE INDEX "folders_by_product_id" ON "folders" ("product_id", workspace_id, id) WHERE "product_id" IS NOT NULL;
CREATE UNIQUE INDEX "folders_by_slug" ON "folders" (workspace_id, slug);
CREATE INDEX "folders_by_updated_at" ON "folders" (workspace_id, "updated_at", id);
CREATE INDEX "folders_by_workspace" ON "folders" (workspace_id, id);
CREATE INDEX "forms_by_product_id" ON "forms" ("product_id", workspace_id, id) WHERE "product_id" IS NOT NULL;
CREATE UNIQUE INDEX "forms_by_slug" ON "forms" (workspace_id, slug);
CREATE INDEX "forms_by_title" ON "forms" (workspace_id, lower("title"), id);
CREATE INDEX "forms_by_updated_at" ON "forms" (workspace_id, "updated_at", id);
CREATE INDEX "forms_by_workspace" ON "forms" (workspace_id, id);
CREATE INDEX "form_fields_by_form_id" ON "form_fields" ("form_id", workspace_id, id);
CREATE INDEX "form_fields_by_workspace" ON "form_fields" (workspace_id, id);
CREATE INDEX "form_responses_by_form_id" ON "form_responses" ("form_id", workspace_id, id);
CREATE INDEX "form_responses_by_workspace" ON "form_responses" (workspace_id, id);
CREATE INDEX "files_by_checksum" ON "files" (workspace_id, lower("checksum"), id);
CREATE INDEX "files_by_folder_id" ON "files" ("folder_id", workspace_id, id) WHERE "folder_id" IS NOT NULL;
CREATE INDEX "files_by_name" ON "files" (workspace_id, lower("name"), id);
CREATE INDEX "files_by_size" ON "files" (workspace_id, "size", id);
CREATE INDEX "files_by_updated_at" ON "files" (workspace_id, "updated_at", id);
CREATE INDEX "files_by_workspace" ON "files" (workspace_id, id);
CREATE INDEX "sources_by_name" ON "sources" (workspace_id, lower("name"), id);
CREATE UNIQUE INDEX "sources_by_slug" ON "sources" (workspace_id, slug);
CREATE INDEX "sources_by_updated_at" ON "sources" (workspace_id, "updated_at", id);
CREATE INDEX "sources_by_workspace" ON "sources" (workspace_id, id);
CREATE INDEX "metrics_by_date" ON "metrics" (workspace_id, "date", id);
CREATE UNIQUE INDEX "metrics_by_mobile_app_id_source_id_date" ON "metrics" ("mobile_app_id", "source_id", "date") WHERE "mobile_app_id" IS NOT NULL;
CREATE UNIQUE INDEX "metrics_by_product_id_source_id_date" ON "metrics" ("product_id", "source_id", "date") WHERE "product_id" IS NOT NULL;
CREATE INDEX "metrics_by_source_id" ON "metrics" ("source_id", workspace_id, id);
CREATE INDEX "metrics_by_workspace" ON "metrics" (workspace_id, id);
CREATE INDEX "tags_by_name" ON "tags" (workspace_id, lower("name"), id);
CREATE INDEX "tags_by_updated_at" ON "tags" (workspace_id, "updated_at", id);
CREATE INDEX "tags_by_workspace" ON "tags" (workspace_id, id);
CREATE INDEX "tasks_by_decision_id" ON "tasks" ("decision_id", workspace_id, id) WHERE "decision_id" IS NOT NULL;
CREATE INDEX "tasks_by_direction_id" ON "tasks" ("direction_id", workspace_id, id) WHERE "direction_id" IS NOT NULL;
CREATE INDEX "tasks_by_due_at" ON "tasks" (workspace_id, "due_at", id);
CREATE INDEX "tasks_by_mobile_app_id" ON "tasks" ("mobile_app_id", workspace_id, id) WHERE "mobile_app_id" IS NOT NULL;
CREATE INDEX "tasks_by_owner" ON "tasks" (workspace_id, lower("owner"), id) WHERE "owner" IS NOT NULL;
CREATE INDEX "tasks_by_priority" ON "tasks" (workspace_id, (CASE "priority" WHEN 'low' THEN 0 WHEN 'normal' THEN 1 WHEN 'high' THEN 2 WHEN 'critical' THEN 3 END), id);
CREATE INDEX "tasks_by_product_id" ON "tasks" ("product_id", workspace_id, id) WHERE "product_id" IS NOT NULL;
CREATE INDEX "tasks_by_sprint_id" ON "tasks" ("sprint_id", workspace_id, id) WHERE "sprint_id" IS NOT NULL;
CREATE INDEX "tasks_by_status" ON "tasks" (workspace_id, "status", id);
CREATE INDEX "tasks_by_status_product_id_due_at_priority" ON "tasks" (workspace_id, "status", "product_id", "due_at", (CASE "priority" WHEN 'low' THEN 0 WHEN 'normal' THEN 1 WHEN 'high' THEN 2 WHEN 'critical' THEN 3 END), id);
CREATE INDEX "tasks_by_updated_at" ON "tasks" (workspace_id, "updated_at", id);
CREATE INDEX "tasks_by_workspace" ON "tasks" (workspace_id, id);
CREATE INDEX "comments_by_decision_id" ON "comments" ("decision_id", workspace_id, id) WHERE "decision_id" IS NOT NULL;
CREATE INDEX "comments_by_page_id" ON "comments" ("page_id", workspace_id, id) WHERE "page_id" IS NOT NULL;
CREATE INDEX "comments_by_task_id" ON "comments" ("task_id", workspace_id, id) WHERE "task_id" IS NOT NULL;
CREATE INDEX "comments_by_updated_at" ON "comments" (workspace_id, "updated_at", id);
CREATE INDEX "comments_by_workspace" ON "comments" (workspace_id, id);
CREATE INDEX "task_tags_by_target" ON "task_tags" (target_id, record_id);
