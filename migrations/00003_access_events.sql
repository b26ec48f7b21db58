-- +goose Up

-- These tables are only ever appended to.
CREATE TABLE audit_statements (
    workspace_id     TEXT NOT NULL,
    statement_id     TEXT NOT NULL,
    principal_id     TEXT NOT NULL,
    principal        TEXT NOT NULL,
    via              TEXT NOT NULL,
    statement        TEXT NOT NULL,
    client_addr      TEXT NOT NULL,
    application_name TEXT NOT NULL,
    tags             TEXT NOT NULL,
    PRIMARY KEY (workspace_id, statement_id)
);

CREATE TABLE audit_decisions (
    workspace_id TEXT   NOT NULL,
    event_id     BIGINT NOT NULL,
    event_time   BIGINT NOT NULL,
    statement_id TEXT   NOT NULL,
    action       TEXT   NOT NULL,
    object_kind  TEXT   NOT NULL,
    object_name  TEXT   NOT NULL,
    outcome      TEXT   NOT NULL,
    reason       TEXT   NOT NULL,
    PRIMARY KEY (workspace_id, event_id)
);

CREATE TABLE audit_completions (
    workspace_id TEXT   NOT NULL,
    statement_id TEXT   NOT NULL,
    completed_at BIGINT NOT NULL,
    outcome      TEXT   NOT NULL,
    reason       TEXT   NOT NULL,
    target_name  TEXT   NOT NULL,
    row_count    BIGINT,
    PRIMARY KEY (workspace_id, statement_id)
);

CREATE TABLE audit_snapshots (
    workspace_id TEXT   NOT NULL,
    statement_id TEXT   NOT NULL,
    table_name   TEXT   NOT NULL,
    snapshot_id  BIGINT NOT NULL,
    PRIMARY KEY (workspace_id, statement_id, table_name)
);
