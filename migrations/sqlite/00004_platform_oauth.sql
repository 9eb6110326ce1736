-- +goose Up
CREATE TABLE oauth_clients (
    client_id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    redirect_uris TEXT NOT NULL, -- separated by spaces
    secret_hash TEXT NOT NULL, -- empty for a public client
    created_at TEXT NOT NULL
);

-- One consent. The client is a registered one, or the URL of a metadata document.
CREATE TABLE oauth_grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member_id INTEGER NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    client_id TEXT NOT NULL,
    client_name TEXT NOT NULL,
    scopes TEXT NOT NULL,
    created_at TEXT NOT NULL,
    last_used_at TEXT
);
CREATE INDEX oauth_grants_by_member ON oauth_grants (member_id);

-- Codes, access tokens and refresh tokens, each of a grant or of an integration.
-- A used one stays until it expires, so that its reuse is noticed.
CREATE TABLE oauth_tokens (
    token_hash TEXT PRIMARY KEY,
    grant_id INTEGER REFERENCES oauth_grants (id) ON DELETE CASCADE,
    integration_id INTEGER REFERENCES integrations (id) ON DELETE CASCADE,
    scopes TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    code_challenge TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    used_at TEXT
);
CREATE INDEX oauth_tokens_by_grant ON oauth_tokens (grant_id, expires_at);
CREATE INDEX oauth_tokens_by_integration ON oauth_tokens (integration_id, expires_at);
