-- A value that does not fit names its row and its column, even among columns of one type.
\use postgres
CREATE TABLE wide (id bigint, code text, note text, net numeric, gross numeric);
INSERT INTO wide VALUES (1, 'ok', 'ok', 1, 1), (2, 'ok', 'too long', 1, 1), (3, 'ok', 'ok', 1, 1000), (3000000000, 'ok', 'ok', 1, 1);
\attach postgres
\oracle on
CREATE TABLE narrow (id int PRIMARY KEY, code varchar(3) NOT NULL, note varchar(3) NOT NULL, net numeric(4,2), gross numeric(4,2));
> CREATE TABLE
INSERT INTO narrow VALUES (1, 'a', 'b', 1, 99);
> INSERT 0 1
INSERT INTO narrow VALUES (2, 'a', 'too long');
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> DETAIL: Row with id = 2.
> HINT: Change the value, or give the column a wider type than character varying(3) with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow VALUES (2, 'a', 'b', 1, 99.995);
> ERROR 22003: numeric field overflow in column main.public.narrow.gross
> DETAIL: Row with id = 2. A field with precision 4, scale 2 must round to an absolute value less than 10^2.
> HINT: Change the value, or give the column a wider type than numeric(4,2) with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow VALUES (3000000000, 'a', 'b');
> ERROR 22003: integer out of range in column main.public.narrow.id
> DETAIL: Row 1 of VALUES.
> HINT: Change the value, or give the column a wider type than integer with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT id + 1, code || 'x', repeat(note, 4) FROM narrow;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: Change the value, or give the column a wider type than character varying(3) with CREATE OR REPLACE TABLE ... AS.
UPDATE narrow SET net = net * 2, gross = gross * 2;
> ERROR 22003: numeric field overflow in column main.public.narrow.gross
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Change the value, or give the column a wider type than numeric(4,2) with CREATE OR REPLACE TABLE ... AS.
UPDATE narrow SET net = net * 100, gross = gross * 1 RETURNING id;
> ERROR 22003: numeric field overflow in column main.public.narrow.net
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Change the value, or give the column a wider type than numeric(4,2) with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT id, code || 'x', note || 'long' FROM narrow ON CONFLICT DO NOTHING;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Change the value, or give the column a wider type than character varying(3) with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT id::bigint, 'a', 'b' FROM narrow ON CONFLICT (id) DO UPDATE SET code = excluded.code || 'x', note = excluded.note || 'long';
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: Change the value, or give the column a wider type than character varying(3) with CREATE OR REPLACE TABLE ... AS.
-- An overflow elsewhere blames no column.
UPDATE narrow SET net = net * 2 WHERE (id + 2147483647) % 2 = 0;
> ERROR 22003: integer out of range
> HINT: Cast the operands to a wider type.
\oracle off
MERGE INTO narrow t USING (SELECT * FROM shop.public.wide WHERE id < 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast note in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT * FROM shop.public.wide WHERE id = 2;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: Change the value, or give the column a wider type than character varying(3) with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT * FROM shop.public.wide WHERE id = 3;
> ERROR 22003: numeric field overflow in column main.public.narrow.gross
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: Change the value, or give the column a wider type than numeric(4,2) with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT * FROM shop.public.wide WHERE id > 3;
> ERROR 22003: integer out of range in column main.public.narrow.id
> DETAIL: Row with id = 3000000000. Nothing was committed.
> HINT: Change the value, or give the column a wider type than integer with CREATE OR REPLACE TABLE ... AS.
\iceberg narrow
> id int required key | code string required | note string required | net decimal(4, 2) | gross decimal(4, 2)
> 1 | a | b | 1.00 | 99.00

-- The row is named by its key, whatever computes it.
\oracle on
CREATE TABLE pairs (a text, b date DEFAULT '2024-01-05', n smallint, tags varchar(2)[], ratio real, PRIMARY KEY (a, b));
> CREATE TABLE
INSERT INTO pairs VALUES ('x', '2024-01-05', 1), ('y', '2024-01-06', length(repeat('y', 40000)));
> ERROR 22003: smallint out of range in column main.public.pairs.n
> DETAIL: Row with a = y, b = 2024-01-06. Nothing was committed.
> HINT: Change the value, or give the column a wider type than smallint with CREATE OR REPLACE TABLE ... AS.
INSERT INTO pairs (a, n) VALUES ('x', 1), ('y', length(repeat('y', 40000)));
> ERROR 22003: smallint out of range in column main.public.pairs.n
> DETAIL: Row 2 of VALUES. Nothing was committed.
> HINT: Change the value, or give the column a wider type than smallint with CREATE OR REPLACE TABLE ... AS.
INSERT INTO pairs (n, a) VALUES (1, 'x'), (40000, 'y');
> ERROR 22003: smallint out of range in column main.public.pairs.n
> DETAIL: Row 2 of VALUES.
> HINT: Change the value, or give the column a wider type than smallint with CREATE OR REPLACE TABLE ... AS.
INSERT INTO pairs VALUES ((SELECT 'x'), '2024-01-05', (SELECT 40000));
> ERROR 22003: smallint out of range in column main.public.pairs.n
> DETAIL: Row 1 of VALUES. Nothing was committed.
> HINT: Change the value, or give the column a wider type than smallint with CREATE OR REPLACE TABLE ... AS.
INSERT INTO pairs (a, tags) SELECT repeat('k', 70), ARRAY['ab', 'abc'];
> ERROR 22001: value too long for type character varying(2) in column main.public.pairs.tags
> DETAIL: Row with a = kkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkkk..., b = 2024-01-05. Nothing was committed.
> HINT: Change the value, or give the column a wider type than character varying(2) with CREATE OR REPLACE TABLE ... AS.
INSERT INTO pairs (a, ratio) SELECT 'x', 1e300::float8;
> ERROR 22003: cannot store '1e+300' as real in column main.public.pairs.ratio
> DETAIL: Row with a = x, b = 2024-01-05. Nothing was committed.
> HINT: Change the value, or give the column a wider type than real with CREATE OR REPLACE TABLE ... AS.
INSERT INTO pairs (a, n) SELECT 'x', 'NaN'::numeric;
> ERROR 0A000: cannot convert NaN to smallint in column main.public.pairs.n
> DETAIL: Row with a = x, b = 2024-01-05. Nothing was committed.
> HINT: Change the value, or give the column a wider type than smallint with CREATE OR REPLACE TABLE ... AS.
INSERT INTO pairs (a, n, tags) SELECT 'x', 2.5, ARRAY['ab  '] RETURNING *;
> a | b | n | tags | ratio
> x | 2024-01-05 | 3 | {ab} | \N
> INSERT 0 1
UPDATE pairs SET a = 'z', n = n * 20000;
> ERROR 22003: smallint out of range in column main.public.pairs.n
> DETAIL: Row with a = x, b = 2024-01-05. Nothing was committed.
> HINT: Change the value, or give the column a wider type than smallint with CREATE OR REPLACE TABLE ... AS.
-- The value's own error is not a misfit.
UPDATE pairs SET n = n + 2147483647;
> ERROR 22003: integer out of range
> HINT: Cast the operands to a wider type.
\oracle off
-- A user who may not read the table is shown no row.
CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
GRANT UPDATE ON pairs TO ana;
> GRANT
\connect ana ana-password
UPDATE pairs SET n = length(repeat('y', 40000));
> ERROR 22003: smallint out of range in column main.public.pairs.n
> HINT: Change the value, or give the column a wider type than smallint with CREATE OR REPLACE TABLE ... AS.
