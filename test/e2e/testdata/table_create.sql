-- CREATE TABLE keeps each declared type, default and key.
\oracle on
CREATE TABLE kinds (a bool, b smallint, c int, d bigint, e real, f float8, g numeric(12,3), h text, i varchar(4), j char(3),
  k bytea, l uuid, m date, n timestamp(0), o timestamptz, p interval, q json, r jsonb, s int[], u numeric(50,10));
> CREATE TABLE
INSERT INTO kinds VALUES (true, -32768, 2147483647, -9223372036854775808, 1.5, '-0', 1.0005, 'é', 'ab  ', 'x',
  '\x00ff', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '2031-02-28', '2031-01-02 03:04:05.6', '2031-01-02 03:04:05+02',
  '1 mon -2 days', '{"z":1, "z":2}', '{"z":1, "z":2}', '{1,NULL}', 1e39);
> INSERT 0 1
INSERT INTO kinds DEFAULT VALUES;
> INSERT 0 1
SELECT * FROM kinds;
> a | b | c | d | e | f | g | h | i | j | k | l | m | n | o | p | q | r | s | u
> \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N
> t | -32768 | 2147483647 | -9223372036854775808 | 1.5 | -0 | 1.001 | é | ab   | x   | \x00ff | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | 2031-02-28 | 2031-01-02 03:04:06 | 2031-01-02 01:04:05+00 | 1 mon -2 days | {"z":1, "z":2} | {"z": 2} | {1,NULL} | 1000000000000000000000000000000000000000.0000000000
> SELECT 2
\iceberg kinds
> a boolean | b int | c int | d long | e float | f double | g decimal(12, 3) | h string | i string | j string | k binary | l uuid | m date | n timestamp | o timestamptz | p string | q string | r string | s list<int> | u string
> \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N | \N
> t | -32768 | 2147483647 | -9223372036854775808 | 1.5 | -0 | 1.001 | é | ab   | x   | \x00ff | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | 2031-02-28 | 2031-01-02 03:04:06 | 2031-01-02 01:04:05+00 | 1 mon -2 days | {"z":1, "z":2} | {"z": 2} | {1,NULL} | 1000000000000000000000000000000000000000.0000000000
-- Every type can be rewritten, and compared with its old value.
UPDATE kinds SET (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, u) = (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, u);
> UPDATE 2
\snapshots kinds total-records
> append total-records=1
> append total-records=2
UPDATE kinds SET f = 0 WHERE a RETURNING *;
> a | b | c | d | e | f | g | h | i | j | k | l | m | n | o | p | q | r | s | u
> t | -32768 | 2147483647 | -9223372036854775808 | 1.5 | 0 | 1.001 | é | ab   | x   | \x00ff | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 | 2031-02-28 | 2031-01-02 03:04:06 | 2031-01-02 01:04:05+00 | 1 mon -2 days | {"z":1, "z":2} | {"z": 2} | {1,NULL} | 1000000000000000000000000000000000000000.0000000000
> UPDATE 1
UPDATE kinds SET p = '28 days' WHERE a RETURNING f, p;
> f | p
> 0 | 28 days
> UPDATE 1
SELECT f, p FROM kinds;
> f | p
> 0 | 28 days
> \N | \N
> SELECT 2

-- Defaults are computed for each row.
CREATE TABLE tickets (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), n int DEFAULT 2 * 3, state text NOT NULL DEFAULT 'it''s new',
  price numeric(5,2) DEFAULT -1.005, seen timestamptz DEFAULT now(), tags text[] DEFAULT '{a,b}');
> CREATE TABLE
INSERT INTO tickets (n) VALUES (1), (DEFAULT), (NULL);
> INSERT 0 3
INSERT INTO tickets (n) SELECT generate_series(7, 8);
> INSERT 0 2
INSERT INTO tickets DEFAULT VALUES RETURNING n, state, price, seen = now() AS fresh, tags;
> n | state | price | fresh | tags
> 6 | it's new | -1.01 | t | {a,b}
> INSERT 0 1
SELECT count(DISTINCT id), sum(n) FROM tickets;
> count | sum
> 6 | 28
> SELECT 1
UPDATE tickets SET n = DEFAULT, id = DEFAULT WHERE n IS NULL OR n > 6 RETURNING n;
> n
> 6
> 6
> 6
> UPDATE 3
INSERT INTO tickets VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 1, NULL, 1, NULL);
> ERROR 23502: null value in column "state" of relation "tickets" violates not-null constraint
> DETAIL: Failing row contains (a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11, 1, null, 1.00, null, {a,b}).
> HINT: Give state a value, for example with COALESCE, or leave the row out.

-- A key may have several columns, of any type that compares.
CREATE TABLE pairs (a text, b numeric(4,1), c float8, PRIMARY KEY (c, a, b));
> CREATE TABLE
INSERT INTO pairs VALUES ('x', 1, 0), ('X', 1, 0), ('x', 1, 'NaN');
> INSERT 0 3
INSERT INTO pairs VALUES ('x', 1.04, '-0');
> ERROR 23505: duplicate key value violates unique constraint "pairs_pkey"
> DETAIL: Key (c, a, b)=(-0, x, 1.0) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
INSERT INTO pairs VALUES ('x', 1, 'NaN');
> ERROR 23505: duplicate key value violates unique constraint "pairs_pkey"
> DETAIL: Key (c, a, b)=(NaN, x, 1.0) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
INSERT INTO pairs VALUES ('y', NULL, 1);
> ERROR 23502: null value in column "b" of relation "pairs" violates not-null constraint
> DETAIL: Failing row contains (y, null, 1).
> HINT: Give b a value, for example with COALESCE, or leave the row out.
CREATE TABLE visits (page varchar(200), day date, at timestamptz, n smallint, PRIMARY KEY (page, day, at, n));
> CREATE TABLE
INSERT INTO visits VALUES (repeat('é', 100), '0300-05-05 BC', '2031-01-01 00:00:00.000001', -1);
> INSERT 0 1
INSERT INTO visits VALUES ('a', '2031-01-01', '2031-01-01', 1), ('b', '2031-01-01', '2031-01-01', 2);
> INSERT 0 2
INSERT INTO visits SELECT * FROM visits WHERE n = -1;
> ERROR 23505: duplicate key value violates unique constraint "visits_pkey"
> DETAIL: Key (page, day, at, n)=(éééééééééééééééééééééééééééééééé..., 0300-05-05 BC, 2031-01-01 00:00:00.000001+00, -1) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
INSERT INTO visits VALUES ('c', '2031-01-02', '2031-01-02', 3), ('b', '2031-01-01', '2031-01-01', 2);
> ERROR 23505: duplicate key value violates unique constraint "visits_pkey"
> DETAIL: Key (page, day, at, n)=(b, 2031-01-01, 2031-01-01 00:00:00+00, 2) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
INSERT INTO visits VALUES ('', '2030-01-01', '2030-01-01', 0), ('a', '2031-01-01', '2031-01-01', 1);
> ERROR 23505: duplicate key value violates unique constraint "visits_pkey"
> DETAIL: Key (page, day, at, n)=(a, 2031-01-01, 2031-01-01 00:00:00+00, 1) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.
CREATE TABLE spans (length interval PRIMARY KEY);
> CREATE TABLE
INSERT INTO spans VALUES ('1 day'), ('24 hours');
> ERROR 23505: duplicate key value violates unique constraint "spans_pkey"
> DETAIL: Key (length)=(1 day) already exists.
> HINT: Send each key once, and use MERGE or INSERT ... ON CONFLICT to update the rows that exist.

-- Names stay as written.
CREATE TABLE "Q1.sales" ("Total" int, total int, "a b" int, a_x20b int, "say ""hi""" text);
> CREATE TABLE
INSERT INTO "Q1.sales" VALUES (1, 2, 3, 4, 'x');
> INSERT 0 1
UPDATE "Q1.sales" SET "Total" = total, total = "Total" RETURNING *;
> Total | total | a b | a_x20b | say "hi"
> 2 | 1 | 3 | 4 | x
> UPDATE 1
\iceberg Q1.sales
> Total int | total int | a b int | a_x20b int | say "hi" string
> 2 | 1 | 3 | 4 | x

CREATE TABLE pairs (a int);
> ERROR 42P07: relation "pairs" already exists
> HINT: Use CREATE OR REPLACE TABLE to load it anew, or MERGE to bring it up to date.
CREATE TABLE IF NOT EXISTS pairs (a int);
> NOTICE: relation "pairs" already exists, skipping
> CREATE TABLE
CREATE TABLE bad (a int, a text);
> ERROR 42701: column "a" specified more than once
> HINT: Give each column its own name.
CREATE TABLE bad (a intger);
> ERROR 42704: type "intger" does not exist
> HINT: Did you mean "integer"?
CREATE TABLE bad (a int PRIMARY KEY, b int PRIMARY KEY);
> ERROR 42P16: multiple primary keys are not allowed
> HINT: For a key of several columns, write PRIMARY KEY (a, b).
CREATE TABLE bad (a int, PRIMARY KEY (b));
> ERROR 42703: column "b" named in key does not exist
CREATE TABLE bad (a json PRIMARY KEY);
> ERROR 42704: data type json cannot be compared, so it cannot be part of a key
> HINT: Use jsonb or text.
CREATE TABLE bad (a int NULL NOT NULL);
> ERROR 42601: conflicting NULL/NOT NULL declarations for column "a"
> HINT: Keep one of them.
CREATE TABLE bad (a int DEFAULT 1 DEFAULT 2);
> ERROR 42601: multiple default values specified for column "a"
> HINT: Keep one of them.
CREATE TABLE bad (a int DEFAULT 'x');
> ERROR 22P02: invalid input syntax for type integer: "x"
> HINT: Write it like '42'.
CREATE TABLE bad (a int DEFAULT now());
> ERROR 42804: column "a" is of type integer but expression is of type timestamp with time zone
> HINT: You will need to rewrite or cast the expression.
CREATE TABLE bad (a int, b int DEFAULT a);
> ERROR 0A000: cannot use a subquery or a column reference in DEFAULT expression
> HINT: Use a constant or a function.
CREATE TABLE bad (a int DEFAULT $1);
> ERROR 42P02: there is no parameter $1
CREATE TABLE nowhere.bad (a int);
> ERROR 3F000: schema "nowhere" does not exist
> HINT: SHOW SCHEMAS lists those that you may see.
\oracle off

-- What would not be enforced is refused.
CREATE TABLE bad (a serial);
> ERROR 0A000: the type serial is not supported
> HINT: There are no sequences. Use an integer type, or uuid DEFAULT gen_random_uuid().
CREATE TABLE bad (a int GENERATED ALWAYS AS IDENTITY);
> ERROR 0A000: the constraint IDENTITY is not supported
> HINT: A table takes PRIMARY KEY, NOT NULL and DEFAULT.
CREATE TABLE bad (a int UNIQUE);
> ERROR 0A000: the constraint UNIQUE is not supported
> HINT: A table takes PRIMARY KEY, NOT NULL and DEFAULT.
CREATE TABLE bad (a int CHECK (a > 0));
> ERROR 0A000: the constraint CHECK is not supported
> HINT: A table takes PRIMARY KEY, NOT NULL and DEFAULT.
CREATE TABLE bad (a int PRIMARY KEY DEFERRABLE);
> ERROR 0A000: the constraint DEFERRABLE is not supported
> HINT: A table takes PRIMARY KEY, NOT NULL and DEFAULT.
CREATE TABLE bad (a int REFERENCES pairs);
> ERROR 0A000: the constraint FOREIGN is not supported
> HINT: A table takes PRIMARY KEY, NOT NULL and DEFAULT.
CREATE TABLE bad (LIKE pairs);
> ERROR 0A000: CREATE TABLE ... LIKE is not supported
> HINT: Use CREATE TABLE ... AS SELECT ... WITH NO DATA.
CREATE TEMP TABLE bad (a int);
> ERROR 0A000: CREATE TEMP TABLE is not supported
> HINT: Create an ordinary table, and DROP it afterwards.
CREATE UNLOGGED TABLE bad (a int);
> ERROR 0A000: CREATE UNLOGGED TABLE is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.
CREATE TABLE bad ();
> ERROR 0A000: a table without columns is not supported
> HINT: docs/compatibility.md lists what Headgate accepts.

-- A plain numeric holds 18 decimals, and never rounds.
CREATE TABLE amounts (v numeric);
> CREATE TABLE
INSERT INTO amounts VALUES (0.0123456789), (1.50), (12345678901234567890);
> INSERT 0 3
INSERT INTO amounts VALUES (1 / 3.0);
> ERROR 22003: cannot store '0.33333333333333333333' as numeric(38,18) in column main.public.amounts.v
> DETAIL: Row with v = 0.33333333333333333333. Nothing was committed.
> HINT: The column holds 20 digits before the point and 18 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(v, 18).
UPDATE amounts SET v = v / 7;
> ERROR 22003: cannot store '0.00176366841428571429' as numeric(38,18) in column main.public.amounts.v
> DETAIL: Row with v = 0.0123456789. Nothing was committed.
> HINT: The column holds 20 digits before the point and 18 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(v, 18).
SELECT v FROM amounts;
> v
> 0.0123456789
> 1.5
> 12345678901234567890
> SELECT 3
