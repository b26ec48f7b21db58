-- A small source that changes one column in every row lets MERGE skip the other columns' old values.
-- The rows written must be the same whether or not that holds to the end.
\oracle on
CREATE TABLE big AS SELECT g AS id, 0 AS version, md5(g::text) AS body FROM generate_series(1, 400000) g;
> SELECT 400000
CREATE TABLE delta AS SELECT g AS id, 1 AS version, 'first' AS body FROM generate_series(10, 400000, 20) g;
> SELECT 20000
MERGE INTO big t USING delta s ON t.id = s.id WHEN MATCHED THEN UPDATE SET version = s.version, body = s.body;
> MERGE 20000

-- Now the last rows keep their version: two are unchanged, and two differ only in the other column.
UPDATE delta SET version = 2 WHERE id < 399920;
> UPDATE 19996
UPDATE delta SET body = 'second' WHERE id > 399960;
> UPDATE 2
MERGE INTO big t USING delta s ON t.id = s.id WHEN MATCHED THEN UPDATE SET version = s.version, body = s.body;
> MERGE 20000
SELECT version, body, count(*) FROM big WHERE version > 0 GROUP BY 1, 2 ORDER BY 1, 2;
> version | body | count
> 1 | first | 2
> 1 | second | 2
> 2 | first | 19996
> SELECT 3
SELECT count(*), count(DISTINCT id) FROM big;
> count | count
> 400000 | 400000
> SELECT 1
\snapshots big added-records added-position-deletes
> append added-records=400000
> overwrite added-records=20000 added-position-deletes=20000
> overwrite added-records=19998 added-position-deletes=19998

-- A row that the join leaves unmatched is a new key only if the join is on the inserted key alone.
CREATE TABLE keyed (a int, b varchar(5), note text, PRIMARY KEY (a, b));
> CREATE TABLE
INSERT INTO keyed VALUES (1, 'x', 'old');
> INSERT 0 1
MERGE INTO keyed t USING (VALUES (1, 'x', 'new')) s(a, b, note) ON t.a = s.a AND t.b = s.b AND t.note = s.note
  WHEN NOT MATCHED THEN INSERT VALUES (s.a, s.b, s.note);
> ERROR 23505: duplicate key value violates unique constraint "keyed_pkey"
> DETAIL: Key (a, b)=(1, x) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
MERGE INTO keyed t USING (VALUES (2, 1)) s(sought, given) ON t.a = s.sought WHEN NOT MATCHED THEN INSERT VALUES (s.given, 'x');
> ERROR 23505: duplicate key value violates unique constraint "keyed_pkey"
> DETAIL: Key (a, b)=(1, x) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
MERGE INTO keyed t USING (VALUES (2), (2)) s(a) ON t.a = s.a WHEN NOT MATCHED THEN INSERT VALUES (s.a, 'x');
> ERROR 23505: duplicate key value violates unique constraint "keyed_pkey"
> DETAIL: Key (a, b)=(2, x) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
MERGE INTO keyed t USING (VALUES (1), (2)) s(a) ON t.a = s.a
  WHEN MATCHED THEN UPDATE SET note = 'kept' WHEN NOT MATCHED THEN INSERT VALUES (s.a, 'x');
> MERGE 2
MERGE INTO keyed t USING (VALUES (1)) s(a) ON t.a = s.a WHEN MATCHED THEN UPDATE SET a = 2;
> ERROR 23505: duplicate key value violates unique constraint "keyed_pkey"
> DETAIL: Key (a, b)=(2, x) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
SELECT * FROM keyed;
> a | b | note
> 1 | x | kept
> 2 | x | \N
> SELECT 2
\oracle off

-- An error quotes no row to a user who may change rows but not read them.
CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
GRANT UPDATE ON keyed TO ana;
> GRANT
\connect ana ana-password
UPDATE keyed SET b = NULL;
> ERROR 23502: null value in column "b" of relation "keyed" violates not-null constraint
> HINT: Give b a value, for example with COALESCE, or leave the row out.
UPDATE keyed SET a = 7;
> ERROR 23505: duplicate key value violates unique constraint "keyed_pkey"
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
SELECT version() LIKE 'PostgreSQL 17.0 (Headgate %)' AS known;
> known
> t
> SELECT 1
