-- INSERT and ON CONFLICT.
\oracle on
CREATE TABLE stock (id int PRIMARY KEY, name varchar(5) NOT NULL DEFAULT 'none', qty smallint);
> CREATE TABLE
INSERT INTO stock VALUES (1, 'nut', 1.5), (2, 'bolt', '7');
> INSERT 0 2
INSERT INTO stock (qty, id) VALUES (3, 3) RETURNING *, qty * 2 AS twice;
> id | name | qty | twice
> 3 | none | 3 | 6
> INSERT 0 1
INSERT INTO stock AS s SELECT id + 10, 'copy' FROM stock WHERE id < 3 RETURNING s.id, (SELECT count(*) FROM stock) AS before;
> id | before
> 11 | 3
> 12 | 3
> INSERT 0 2
WITH wanted AS (SELECT max(id) + 1 AS id FROM stock) INSERT INTO stock SELECT id, 'next', '4' FROM wanted;
> INSERT 0 1
INSERT INTO stock (id, qty) SELECT 20, '4' UNION ALL SELECT 21, 5;
> INSERT 0 2
INSERT INTO stock VALUES ((SELECT max(id) + 1 FROM stock)), (30) RETURNING id;
> id
> 22
> 30
> INSERT 0 2
INSERT INTO stock SELECT * FROM stock WHERE false RETURNING id;
> id
> INSERT 0 0
DELETE FROM stock WHERE id > 3;
> DELETE 7

-- A statement that fails leaves nothing.
INSERT INTO stock VALUES (4, 'a'), (1, 'b') RETURNING id;
> ERROR 23505: duplicate key value violates unique constraint "stock_pkey"
> DETAIL: Key (id)=(1) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
INSERT INTO stock VALUES (4, 'a'), (4, 'b');
> ERROR 23505: duplicate key value violates unique constraint "stock_pkey"
> DETAIL: Key (id)=(4) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
INSERT INTO stock (name) VALUES ('a');
> ERROR 23502: null value in column "id" of relation "stock" violates not-null constraint
> DETAIL: Failing row contains (null, a, null).
> HINT: Give id a value, for example with COALESCE, or leave the row out.
INSERT INTO stock VALUES ('four');
> ERROR 22P02: invalid input syntax for type integer: "four"
> HINT: Write it like '42'.
INSERT INTO stock VALUES (true);
> ERROR 42804: column "id" is of type integer but expression is of type boolean
> HINT: You will need to rewrite or cast the expression.
INSERT INTO stock VALUES (4, 'a', 1, 1);
> ERROR 42601: INSERT has more expressions than target columns
> HINT: There are 4 values for 3 columns.
INSERT INTO stock (id, name) VALUES (4);
> ERROR 42601: INSERT has more target columns than expressions
> HINT: There are 1 values for 2 columns.
INSERT INTO stock VALUES (4), (5, 'a');
> ERROR 42601: VALUES lists must all be the same length
INSERT INTO stock (id, id) VALUES (4, 4);
> ERROR 42701: column "id" specified more than once
> HINT: Give each column its own name.
INSERT INTO stock (id, nme) VALUES (4, 'a');
> ERROR 42703: column "nme" of relation "stock" does not exist
> HINT: Did you mean "name"?
INSERT INTO stock VALUES (count(*));
> ERROR 42803: aggregate functions are not allowed in VALUES
INSERT INTO stok VALUES (4);
> ERROR 42P01: relation "stok" does not exist
> HINT: Did you mean "stock"?
SELECT * FROM stock;
> id | name | qty
> 1 | nut | 2
> 2 | bolt | 7
> 3 | none | 3
> SELECT 3

INSERT INTO stock VALUES (1, 'x', 0), (4, 'first', 0), (4, 'again', 0) ON CONFLICT DO NOTHING RETURNING *;
> id | name | qty
> 4 | first | 0
> INSERT 0 1
INSERT INTO stock VALUES (1, 'x', 10), (5, 'pin', 10) ON CONFLICT (id) DO UPDATE SET qty = stock.qty + excluded.qty RETURNING *;
> id | name | qty
> 1 | nut | 12
> 5 | pin | 10
> INSERT 0 2
INSERT INTO stock AS s VALUES (1, 'low', 1), (2, 'high', 99) ON CONFLICT ON CONSTRAINT stock_pkey
  DO UPDATE SET (name, qty) = (excluded.name, excluded.qty) WHERE excluded.qty > s.qty RETURNING *;
> id | name | qty
> 2 | high | 99
> INSERT 0 1
INSERT INTO stock VALUES (5) ON CONFLICT (id) DO UPDATE SET id = 6, name = DEFAULT RETURNING *;
> id | name | qty
> 6 | none | 10
> INSERT 0 1
INSERT INTO stock VALUES (4, 'whole', 4) ON CONFLICT (id) DO UPDATE SET (id, name, qty) = ROW(excluded.*) RETURNING *;
> id | name | qty
> 4 | whole | 4
> INSERT 0 1
INSERT INTO stock VALUES (4) ON CONFLICT (id) DO UPDATE SET (name, qty) = ROW(excluded.*);
> ERROR 42601: number of columns does not match number of values
INSERT INTO stock VALUES (6) ON CONFLICT (id) DO UPDATE SET id = 1;
> ERROR 23505: duplicate key value violates unique constraint "stock_pkey"
> DETAIL: Key (id)=(1) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
INSERT INTO stock VALUES (1), (1) ON CONFLICT (id) DO UPDATE SET qty = 0;
> ERROR 21000: ON CONFLICT DO UPDATE command cannot affect row a second time
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
INSERT INTO stock VALUES (7), (7) ON CONFLICT (id) DO UPDATE SET qty = 0;
> ERROR 21000: ON CONFLICT DO UPDATE command cannot affect row a second time
> DETAIL: Row with id = 7. Nothing was committed.
> HINT: Ensure that no rows proposed for insertion within the same command have duplicate constrained values.
INSERT INTO stock VALUES (1, NULL) ON CONFLICT DO NOTHING;
> ERROR 23502: null value in column "name" of relation "stock" violates not-null constraint
> DETAIL: Failing row contains (1, null, null).
> HINT: Give name a value, for example with COALESCE, or leave the row out.
INSERT INTO stock VALUES (1) ON CONFLICT (name) DO NOTHING;
> ERROR 42P10: there is no unique or exclusion constraint matching the ON CONFLICT specification
> HINT: Name exactly the columns of the table's PRIMARY KEY, or use MERGE, which needs no key.
INSERT INTO stock VALUES (1) ON CONFLICT DO UPDATE SET qty = 0;
> ERROR 42601: ON CONFLICT DO UPDATE requires inference specification or constraint name
> HINT: For example, ON CONFLICT (column_name).
INSERT INTO stock VALUES (1) ON CONFLICT (id) DO UPDATE SET qty = qty + 1;
> ERROR 42702: column reference "qty" is ambiguous
> HINT: Qualify it with its table's name.
INSERT INTO stock VALUES (1) ON CONFLICT (id) DO UPDATE SET qty = 1 RETURNING excluded.qty;
> ERROR 42P01: missing FROM-clause entry for table "excluded"
\iceberg stock
> id int required key | name string required | qty int
> 1 | nut | 12
> 2 | high | 99
> 3 | none | 3
> 4 | whole | 4
> 6 | none | 10

-- A table without a key has no conflicts.
CREATE TABLE notes (n int);
> CREATE TABLE
INSERT INTO notes VALUES (1), (1) ON CONFLICT DO NOTHING;
> INSERT 0 2
INSERT INTO notes VALUES (1) ON CONFLICT (n) DO NOTHING;
> ERROR 42P10: there is no unique or exclusion constraint matching the ON CONFLICT specification
> HINT: Name exactly the columns of the table's PRIMARY KEY, or use MERGE, which needs no key.

-- A volatile key is computed once.
CREATE TABLE draws (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), n int);
> CREATE TABLE
INSERT INTO draws (n) VALUES (1), (2), (3) ON CONFLICT DO NOTHING;
> INSERT 0 3
INSERT INTO draws (n) SELECT generate_series(1, 3000) ON CONFLICT (id) DO UPDATE SET n = 0;
> INSERT 0 3000
SELECT count(DISTINCT id) FROM draws;
> count
> 3003
> SELECT 1
\oracle off

WITH gone AS (DELETE FROM stock RETURNING id) INSERT INTO notes SELECT id FROM gone;
> ERROR 0A000: a data-modifying statement in WITH is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
WITH added AS (INSERT INTO notes VALUES (1)) SELECT 1;
> ERROR 0A000: a data-modifying statement in WITH is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
INSERT INTO system.tables VALUES ('a');
> ERROR 42809: the schema system holds only the gateway's own views
> HINT: Everyone may SELECT from them, and sees only their own part: access_events, activity, catalogs, connections, grants, roles, schemas, secrets, snapshots, tables.
