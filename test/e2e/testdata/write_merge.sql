-- MERGE, with every branch that PostgreSQL has.
\oracle on
CREATE TABLE stock (id int PRIMARY KEY, qty int DEFAULT 0, state text);
> CREATE TABLE
INSERT INTO stock SELECT i, 10, 'old' FROM generate_series(1, 6) i;
> INSERT 0 6
CREATE TABLE moves (id int, qty int);
> CREATE TABLE
INSERT INTO moves VALUES (1, 5), (2, -10), (3, 0), (7, 70), (8, 0), (9, NULL);
> INSERT 0 6
MERGE INTO stock t USING moves s ON t.id = s.id
  WHEN MATCHED AND s.qty = 0 THEN DO NOTHING
  WHEN MATCHED AND t.qty + s.qty = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET qty = t.qty + s.qty, state = 'moved'
  WHEN NOT MATCHED AND s.qty = 0 THEN DO NOTHING
  WHEN NOT MATCHED BY TARGET AND s.qty > 0 THEN INSERT VALUES (s.id, s.qty, 'new')
  WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (id, DEFAULT)
  WHEN NOT MATCHED BY SOURCE AND t.id = 4 THEN DO NOTHING
  WHEN NOT MATCHED BY SOURCE AND t.id = 5 THEN UPDATE SET state = 'unseen'
  WHEN NOT MATCHED BY SOURCE THEN DELETE
  RETURNING merge_action(), *;
> merge_action | id | qty | id | qty | state
> DELETE | 2 | -10 | 2 | 10 | old
> DELETE | \N | \N | 6 | 10 | old
> INSERT | 7 | 70 | 7 | 70 | new
> INSERT | 9 | \N | 9 | 0 | \N
> UPDATE | 1 | 5 | 1 | 15 | moved
> UPDATE | \N | \N | 5 | 10 | unseen
> MERGE 6
\iceberg stock
> id int required key | qty int | state string
> 1 | 15 | moved
> 3 | 10 | old
> 4 | 10 | old
> 5 | 10 | unseen
> 7 | 70 | new
> 9 | 0 | \N
MERGE INTO stock USING (VALUES (1), (20)) s(n) ON id = n WHEN MATCHED THEN UPDATE SET qty = qty WHEN NOT MATCHED THEN INSERT VALUES (n)
  RETURNING lower(merge_action()) AS did, (SELECT merge_action()), stock.*;
> did | merge_action | id | qty | state
> insert | INSERT | 20 | 0 | \N
> update | UPDATE | 1 | 15 | moved
> MERGE 2
MERGE INTO stock USING moves ON false WHEN MATCHED THEN DO NOTHING RETURNING merge_action();
> merge_action
> MERGE 0
MERGE INTO moves USING (SELECT) s ON false WHEN NOT MATCHED THEN INSERT DEFAULT VALUES;
> MERGE 1

-- The source may be a join, a CTE or the table itself, and the condition need not be an equality.
WITH big AS (SELECT id FROM moves WHERE qty > 50)
MERGE INTO stock t USING big JOIN moves m USING (id) ON t.id = m.id WHEN MATCHED THEN UPDATE SET state = 'big' RETURNING t.*;
> id | qty | state
> 7 | 70 | big
> MERGE 1
MERGE INTO stock t USING stock s ON t.id = s.id + 1 WHEN MATCHED THEN UPDATE SET qty = s.id RETURNING t.*;
> id | qty | state
> 4 | 3 | old
> 5 | 4 | unseen
> MERGE 2
MERGE INTO stock t USING (VALUES (8, 9)) s(low, high) ON t.id BETWEEN low AND high WHEN MATCHED THEN DELETE RETURNING t.id;
> id
> 9
> MERGE 1
MERGE INTO stock t USING moves s ON t.id = s.id AND t.state = 'big'
  WHEN MATCHED AND EXISTS (SELECT FROM moves WHERE qty < 0) THEN UPDATE SET qty = (SELECT min(qty) FROM moves WHERE id < t.id)
  WHEN NOT MATCHED BY SOURCE AND id = 20 THEN DELETE RETURNING merge_action(), t.*;
> merge_action | id | qty | state
> DELETE | 20 | 0 | \N
> UPDATE | 7 | -10 | big
> MERGE 2
-- A branch is computed only for its own rows.
MERGE INTO stock t USING moves s ON t.id = s.id WHEN MATCHED AND s.qty <> 0 THEN UPDATE SET qty = 700 / s.qty WHEN MATCHED THEN UPDATE SET qty = 0;
> MERGE 3
SELECT * FROM stock;
> id | qty | state
> 1 | 140 | moved
> 3 | 0 | old
> 4 | 3 | old
> 5 | 4 | unseen
> 7 | 10 | big
> SELECT 5

-- Two source rows for one target row fail, unless at most one of them acts.
CREATE TABLE t (id int, v int);
> CREATE TABLE
INSERT INTO t VALUES (1, 0);
> INSERT 0 1
MERGE INTO t USING (VALUES (1, 5), (1, 6)) s(id, v) ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = s.v;
> ERROR 21000: MERGE command cannot affect row a second time
> DETAIL: Row (1, 6). Nothing was committed.
> HINT: Ensure that not more than one source row matches any one target row.
MERGE INTO t USING (VALUES (1, 0), (1, 0)) s(id, v) ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = s.v;
> ERROR 21000: MERGE command cannot affect row a second time
> DETAIL: Row (1, 0). Nothing was committed.
> HINT: Ensure that not more than one source row matches any one target row.
MERGE INTO t USING (VALUES (1), (1)) s(id) ON t.id = s.id WHEN MATCHED THEN DELETE;
> ERROR 21000: MERGE command cannot affect row a second time
> DETAIL: Nothing was committed.
> HINT: Ensure that not more than one source row matches any one target row.
\snapshots t
> append
MERGE INTO t USING (VALUES (1, 5), (1, 6)) s(id, v) ON t.id = s.id WHEN MATCHED AND s.v = 6 THEN UPDATE SET v = s.v;
> MERGE 1
MERGE INTO t USING (VALUES (2), (2), (NULL)) s(id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id);
> MERGE 3
MERGE INTO t USING (VALUES (2), (NULL)) s(id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET v = 2 WHEN NOT MATCHED BY SOURCE AND t.id IS NULL THEN DELETE;
> MERGE 3
\iceberg t
> id int | v int
> 1 | 6
> 2 | 2
> 2 | 2
MERGE INTO stock t USING (VALUES (30), (30)) s(id) ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id);
> ERROR 23505: duplicate key value violates unique constraint "stock_pkey"
> DETAIL: Key (id)=(30) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
MERGE INTO stock t USING (VALUES (1), (1)) s(id) ON t.id = s.id WHEN MATCHED THEN DELETE;
> ERROR 21000: MERGE command cannot affect row a second time
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Ensure that not more than one source row matches any one target row.

MERGE INTO stock t USING moves s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN MATCHED AND true THEN DO NOTHING;
> ERROR 42601: unreachable WHEN clause specified after unconditional WHEN clause
> HINT: Put the clause without AND last among those of its kind.
MERGE INTO stock t USING moves s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (t.id);
> ERROR 42P01: missing FROM-clause entry for table "t"
MERGE INTO stock t USING moves s ON t.id = s.id WHEN NOT MATCHED BY SOURCE THEN UPDATE SET qty = s.qty;
> ERROR 42P01: missing FROM-clause entry for table "s"
MERGE INTO stock t USING moves s ON id = id WHEN MATCHED THEN DELETE;
> ERROR 42702: column reference "id" is ambiguous
> HINT: Qualify it with its table's name.
MERGE INTO stock USING stock ON true WHEN MATCHED THEN DELETE;
> ERROR 42712: table name "stock" specified more than once
> HINT: Give one of them an alias.
MERGE INTO stock t USING moves s ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = max(s.qty);
> ERROR 42803: aggregate functions are not allowed in UPDATE
