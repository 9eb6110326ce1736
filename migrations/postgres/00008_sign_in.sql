-- +goose Up
-- The wrong passwords of the last hour. The target is a hash, which names no email.
CREATE TABLE wrong_guesses (
    target TEXT PRIMARY KEY,
    failures BIGINT NOT NULL,
    last_at TIMESTAMPTZ NOT NULL
);
CREATE INDEX wrong_guesses_by_age ON wrong_guesses (last_at);

-- A registration that nobody has allowed access expires. History still knows the grants that have ended.
ALTER TABLE oauth_clients ADD COLUMN allowed BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE oauth_clients SET allowed = TRUE WHERE client_id IN (
    SELECT client_id FROM oauth_grants
    UNION SELECT new_values::json ->> 'client_id' FROM changes WHERE kind = 'grant' AND action = 'create'
);
CREATE INDEX oauth_clients_not_allowed ON oauth_clients (created_at) WHERE NOT allowed;
