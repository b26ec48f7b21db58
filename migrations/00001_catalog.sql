-- +goose Up

-- Workspaces, catalogs, schemas, tables, connections, secrets and roles.
-- What differs by kind is in record, as JSON.
CREATE TABLE objects (
    workspace_id      TEXT   NOT NULL,
    id                TEXT   NOT NULL PRIMARY KEY,
    parent_id         TEXT   NOT NULL,
    kind              TEXT   NOT NULL,
    name              TEXT   NOT NULL,
    owner_id          TEXT   NOT NULL,
    version           BIGINT NOT NULL,
    metadata_location TEXT   NOT NULL,
    record            TEXT   NOT NULL,
    UNIQUE (parent_id, kind, name)
);

CREATE TABLE dropped_tables (
    workspace_id      TEXT   NOT NULL,
    id                TEXT   NOT NULL PRIMARY KEY,
    parent_id         TEXT   NOT NULL,
    name              TEXT   NOT NULL,
    owner_id          TEXT   NOT NULL,
    dropped_at        BIGINT NOT NULL,
    metadata_location TEXT   NOT NULL,
    record            TEXT   NOT NULL
);

-- The source names are empty unless the grant is on something inside the foreign catalog object_id.
CREATE TABLE grants (
    workspace_id  TEXT NOT NULL,
    object_id     TEXT NOT NULL,
    source_schema TEXT NOT NULL,
    source_table  TEXT NOT NULL,
    grantee_id    TEXT NOT NULL,
    privilege     TEXT NOT NULL,
    PRIMARY KEY (workspace_id, object_id, source_schema, source_table, grantee_id, privilege)
);

CREATE TABLE memberships (
    workspace_id TEXT NOT NULL,
    member_id    TEXT NOT NULL,
    role_id      TEXT NOT NULL,
    PRIMARY KEY (workspace_id, member_id, role_id)
);

CREATE TABLE keyed_statements (
    workspace_id    TEXT   NOT NULL,
    idempotency_key TEXT   NOT NULL,
    ordinal         BIGINT NOT NULL,
    fingerprint     TEXT   NOT NULL,
    statement_id    TEXT   NOT NULL,
    committed_at    BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, idempotency_key, ordinal)
);
