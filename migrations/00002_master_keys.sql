-- +goose Up

-- How to derive and recognise each master key; never the key itself. The keys belong to the
-- installation, so this is the one table without a workspace.
CREATE TABLE master_keys (
    generation BIGINT NOT NULL PRIMARY KEY,
    salt       TEXT   NOT NULL,
    iterations BIGINT NOT NULL,
    key_check  TEXT   NOT NULL
);
