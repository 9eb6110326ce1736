-- +goose Up
-- Content is kept by checksum, apart from the file's record, so that history never holds it and
-- reverting a file's deletion finds it again. It is cut into parts so that it can be read in bounded memory.
CREATE TABLE file_parts (
    workspace_id BIGINT NOT NULL REFERENCES workspaces (id),
    checksum TEXT NOT NULL,
    part BIGINT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (workspace_id, checksum, part)
);
