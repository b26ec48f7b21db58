-- Every type of PostgreSQL arrives unchanged, by the direct load and through the engine. Each table is then
-- merged with its source, which must find nothing to write.
\use postgres
CREATE TYPE size AS ENUM ('s', 'm', 'x l');
CREATE DOMAIN cents AS numeric(12,2);
CREATE TYPE part AS (name text, weight numeric, fitted date, tags text[]);
CREATE TABLE numbers (id int PRIMARY KEY, yes bool, small int2, big int8, object oid, single real, double float8,
  exact numeric(38,10), wide numeric(50,10), hundreds numeric(5,-2), price money, cost cents);
INSERT INTO numbers VALUES
  (1, true, -32768, -9223372036854775808, 4294967295, 0.1, 'NaN', 1234567890123456789012345678.0123456789, 1e39, 12300, 4321.09, 1.5),
  (2, false, 32767, 9223372036854775807, 0, '-Infinity', '-0', -0.0000000001, 0, 0, -0.01, 0),
  (3, NULL, NULL, NULL, NULL, 'NaN', 5e-324, NULL, 'NaN', NULL, 90000000000000000.01, NULL);
CREATE TABLE times (id int PRIMARY KEY, day date, clock time, local timestamp(3), instant timestamptz, span interval, zoned timetz);
INSERT INTO times VALUES
  (1, '0300-05-05 BC', '00:00', '4713-01-01 00:00 BC', '0001-01-01 00:00+00', '1 mon', '10:00+05:30'),
  (2, '0300-05-05', '23:59:59.999999', '1969-12-31 23:59:59.999', '12000-01-01 00:00+00', '30 days', NULL),
  (3, '1582-10-10', NULL, NULL, '2031-03-30 02:30:00.000001+02', '720 hours', NULL),
  (4, '5874897-12-31', NULL, NULL, '294247-01-10 04:00:54+00', '-1 mon 2 days -0.000007 sec', NULL);
CREATE TABLE texts (id int PRIMARY KEY, note text, padded char(4), short varchar(5), bytes bytea, token uuid, j json, b jsonb);
INSERT INTO texts VALUES
  (1, 'żółw 🐢', 'ab', 'a ', '\x00ff', 'ffffffff-0000-4000-8000-000000000001', '{"z":1, "z":2,"e":"\u0000"}', '{"n":9007199254740995,"p":1.10}'),
  (2, '', '', '', '', '00000000-0000-0000-0000-000000000000', 'null', 'null'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE TABLE others (id int PRIMARY KEY, fit size, days daterange, spans int4multirange, doc xml, net inet, words tsvector, bits bit(12), some_bits varbit);
INSERT INTO others VALUES
  (1, 'x l', '[2031-01-01,)', '{[1,3),[8,9)}', '<a/>', '192.0.2.1/24', 'cat:1', B'000000010011', B'001'),
  (2, 's', 'empty', '{}', NULL, '192.0.2.1', NULL, B'111111110000', B'1'),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, B'');
CREATE TABLE nested (id int PRIMARY KEY, words text[], spans interval[], fits size[], floats float8[], plain numeric[], docs json[], one part, many part[]);
INSERT INTO nested VALUES
  (1, '{}', '{"3 days",NULL}', '{s,"x l"}', '{NaN,-0}', '{1.5,NULL,0.000000000001}', '{"{\"a\": 1}"}', ('bolt', 0.25, '2031-01-01', '{a,NULL}'), ARRAY[('nut', 2, NULL, '{}')::part, NULL]),
  (2, '{""}', '{}', '{}', '{}', '{}', '{}', (NULL, NULL, NULL, NULL), '{}'),
  (3, '{NULL,"NULL","x,y"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
\attach postgres

CREATE TABLE numbers AS SELECT * FROM shop.public.numbers;
> NOTICE: column main.public.numbers.wide is stored as exact text, because no Iceberg decimal holds all its values
> HINT: Headgate still reads it as numeric. For a decimal, cast it to numeric(p,s) with p up to 38.
> SELECT 3
SELECT * FROM numbers;
> id | yes | small | big | object | single | double | exact | wide | hundreds | price | cost
> 1 | t | -32768 | -9223372036854775808 | 4294967295 | 0.1 | NaN | 1234567890123456789012345678.0123456789 | 1000000000000000000000000000000000000000.0000000000 | 12300 | 4321.09 | 1.50
> 2 | f | 32767 | 9223372036854775807 | 0 | -Infinity | -0 | -0.0000000001 | 0.0000000000 | 0 | -0.01 | 0.00
> 3 | \N | \N | \N | \N | NaN | 5e-324 | \N | NaN | \N | 90000000000000000.01 | \N
> SELECT 3
\iceberg numbers
> id int required key | yes boolean | small int | big long | object long | single float | double double | exact decimal(38, 10) | wide string | hundreds decimal(7, 0) | price decimal(19, 2) | cost decimal(12, 2)
> 1 | t | -32768 | -9223372036854775808 | 4294967295 | 0.1 | NaN | 1234567890123456789012345678.0123456789 | 1000000000000000000000000000000000000000.0000000000 | 12300 | 4321.09 | 1.50
> 2 | f | 32767 | 9223372036854775807 | 0 | -Infinity | -0 | -0.0000000001 | 0.0000000000 | 0 | -0.01 | 0.00
> 3 | \N | \N | \N | \N | NaN | 5e-324 | \N | NaN | \N | 90000000000000000.01 | \N
CREATE TABLE numbers_joined AS SELECT s.* FROM shop.public.numbers s JOIN numbers USING (id);
> NOTICE: column main.public.numbers_joined.wide is stored as exact text, because no Iceberg decimal holds all its values
> HINT: Headgate still reads it as numeric. For a decimal, cast it to numeric(p,s) with p up to 38.
> SELECT 3
\iceberg numbers_joined
> id int | yes boolean | small int | big long | object long | single float | double double | exact decimal(38, 10) | wide string | hundreds decimal(7, 0) | price decimal(19, 2) | cost decimal(12, 2)
> 1 | t | -32768 | -9223372036854775808 | 4294967295 | 0.1 | NaN | 1234567890123456789012345678.0123456789 | 1000000000000000000000000000000000000000.0000000000 | 12300 | 4321.09 | 1.50
> 2 | f | 32767 | 9223372036854775807 | 0 | -Infinity | -0 | -0.0000000001 | 0.0000000000 | 0 | -0.01 | 0.00
> 3 | \N | \N | \N | \N | NaN | 5e-324 | \N | NaN | \N | 90000000000000000.01 | \N
MERGE INTO numbers t USING shop.public.numbers s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3
MERGE INTO numbers_joined t USING shop.public.numbers s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3

CREATE TABLE times AS SELECT * FROM shop.public.times;
> NOTICE: column main.public.times.clock is stored as Iceberg time, which Spark cannot read
> HINT: For Spark, select clock::text instead.
> SELECT 4
SELECT * FROM times;
> id | day | clock | local | instant | span | zoned
> 1 | 0300-05-05 BC | 00:00:00 | 4713-01-01 00:00:00 BC | 0001-01-01 00:00:00+00 | 1 mon | 10:00:00+05:30
> 2 | 0300-05-05 | 23:59:59.999999 | 1969-12-31 23:59:59.999 | 12000-01-01 00:00:00+00 | 30 days | \N
> 3 | 1582-10-10 | \N | \N | 2031-03-30 00:30:00.000001+00 | 720:00:00 | \N
> 4 | 5874897-12-31 | \N | \N | 294247-01-10 04:00:54+00 | -1 mons +2 days -00:00:00.000007 | \N
> SELECT 4
\iceberg times
> id int required key | day date | clock time | local timestamp | instant timestamptz | span string | zoned string
> 1 | 0300-05-05 BC | 00:00:00 | 4713-01-01 00:00:00 BC | 0001-01-01 00:00:00+00 | 1 mon | 10:00:00+05:30
> 2 | 0300-05-05 | 23:59:59.999999 | 1969-12-31 23:59:59.999 | 12000-01-01 00:00:00+00 | 30 days | \N
> 3 | 1582-10-10 | \N | \N | 2031-03-30 00:30:00.000001+00 | 720:00:00 | \N
> 4 | 5874897-12-31 | \N | \N | 294247-01-10 04:00:54+00 | -1 mons +2 days -00:00:00.000007 | \N
CREATE TABLE times_joined AS SELECT s.* FROM shop.public.times s JOIN times USING (id);
> NOTICE: column main.public.times_joined.clock is stored as Iceberg time, which Spark cannot read
> HINT: For Spark, select clock::text instead.
> SELECT 4
\iceberg times_joined
> id int | day date | clock time | local timestamp | instant timestamptz | span string | zoned string
> 1 | 0300-05-05 BC | 00:00:00 | 4713-01-01 00:00:00 BC | 0001-01-01 00:00:00+00 | 1 mon | 10:00:00+05:30
> 2 | 0300-05-05 | 23:59:59.999999 | 1969-12-31 23:59:59.999 | 12000-01-01 00:00:00+00 | 30 days | \N
> 3 | 1582-10-10 | \N | \N | 2031-03-30 00:30:00.000001+00 | 720:00:00 | \N
> 4 | 5874897-12-31 | \N | \N | 294247-01-10 04:00:54+00 | -1 mons +2 days -00:00:00.000007 | \N
MERGE INTO times t USING shop.public.times s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 4
MERGE INTO times_joined t USING shop.public.times s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 4

CREATE TABLE texts AS SELECT * FROM shop.public.texts;
> SELECT 3
SELECT * FROM texts;
> id | note | padded | short | bytes | token | j | b
> 1 | żółw 🐢 | ab   | a  | \x00ff | ffffffff-0000-4000-8000-000000000001 | {"z":1, "z":2,"e":"\u0000"} | {"n": 9007199254740995, "p": 1.10}
> 2 |  |      |  | \x | 00000000-0000-0000-0000-000000000000 | null | null
> 3 | \N | \N | \N | \N | \N | \N | \N
> SELECT 3
\iceberg texts
> id int required key | note string | padded string | short string | bytes binary | token uuid | j string | b string
> 1 | żółw 🐢 | ab   | a  | \x00ff | ffffffff-0000-4000-8000-000000000001 | {"z":1, "z":2,"e":"\u0000"} | {"n": 9007199254740995, "p": 1.10}
> 2 |  |      |  | \x | 00000000-0000-0000-0000-000000000000 | null | null
> 3 | \N | \N | \N | \N | \N | \N | \N
CREATE TABLE texts_joined AS SELECT s.* FROM shop.public.texts s JOIN texts USING (id);
> SELECT 3
\iceberg texts_joined
> id int | note string | padded string | short string | bytes binary | token uuid | j string | b string
> 1 | żółw 🐢 | ab   | a  | \x00ff | ffffffff-0000-4000-8000-000000000001 | {"z":1, "z":2,"e":"\u0000"} | {"n": 9007199254740995, "p": 1.10}
> 2 |  |      |  | \x | 00000000-0000-0000-0000-000000000000 | null | null
> 3 | \N | \N | \N | \N | \N | \N | \N
MERGE INTO texts t USING shop.public.texts s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3
MERGE INTO texts_joined t USING shop.public.texts s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3

CREATE TABLE others AS SELECT * FROM shop.public.others;
> SELECT 3
SELECT * FROM others;
> id | fit | days | spans | doc | net | words | bits | some_bits
> 1 | x l | [2031-01-01,) | {[1,3),[8,9)} | <a/> | 192.0.2.1/24 | 'cat':1 | 000000010011 | 001
> 2 | s | empty | {} | \N | 192.0.2.1 | \N | 111111110000 | 1
> 3 | \N | \N | \N | \N | \N | \N | \N | $
> SELECT 3
\iceberg others
> id int required key | fit string | days string | spans string | doc string | net string | words string | bits string | some_bits string
> 1 | x l | [2031-01-01,) | {[1,3),[8,9)} | <a/> | 192.0.2.1/24 | 'cat':1 | 000000010011 | 001
> 2 | s | empty | {} | \N | 192.0.2.1 | \N | 111111110000 | 1
> 3 | \N | \N | \N | \N | \N | \N | \N | $
CREATE TABLE others_joined AS SELECT s.* FROM shop.public.others s JOIN others USING (id);
> SELECT 3
\iceberg others_joined
> id int | fit string | days string | spans string | doc string | net string | words string | bits string | some_bits string
> 1 | x l | [2031-01-01,) | {[1,3),[8,9)} | <a/> | 192.0.2.1/24 | 'cat':1 | 000000010011 | 001
> 2 | s | empty | {} | \N | 192.0.2.1 | \N | 111111110000 | 1
> 3 | \N | \N | \N | \N | \N | \N | \N | $
MERGE INTO others t USING shop.public.others s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3
MERGE INTO others_joined t USING shop.public.others s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3

-- PyIceberg shows a NULL list of structs as an empty one, though the file holds NULL.
CREATE TABLE nested AS SELECT * FROM shop.public.nested;
> SELECT 4
SELECT * FROM nested;
> id | words | spans | fits | floats | plain | docs | one | many
> 1 | {} | {"3 days",NULL} | {s,"x l"} | {NaN,-0} | {1.5,NULL,0.000000000001} | {"{\"a\": 1}"} | (bolt,0.25,2031-01-01,"{a,NULL}") | {"(nut,2,,{})",NULL}
> 2 | {""} | {} | {} | {} | {} | {} | (,,,) | {}
> 3 | {NULL,"NULL","x,y"} | \N | \N | \N | \N | \N | \N | \N
> 4 | \N | \N | \N | \N | \N | \N | \N | \N
> SELECT 4
\iceberg nested
> id int required key | words list<string> | spans list<string> | fits list<string> | floats list<double> | plain list<decimal(38, 12)> | docs list<string> | one struct<name: string, weight: decimal(38, 9), fitted: date, tags: list<string>> | many list<struct<name: string, weight: decimal(38, 9), fitted: date, tags: list<string>>>
> 1 | {} | {"3 days",NULL} | {s,"x l"} | {NaN,-0} | {1.500000000000,NULL,0.000000000001} | {"{\"a\": 1}"} | (bolt,0.250000000,2031-01-01,"{a,NULL}") | {"(nut,2.000000000,,{})",NULL}
> 2 | {""} | {} | {} | {} | {} | {} | (,,,) | {}
> 3 | {NULL,"NULL","x,y"} | \N | \N | \N | \N | \N | \N | {}
> 4 | \N | \N | \N | \N | \N | \N | \N | {}
CREATE TABLE nested_joined AS SELECT s.* FROM shop.public.nested s JOIN nested USING (id);
> SELECT 4
\iceberg nested_joined
> id int | words list<string> | spans list<string> | fits list<string> | floats list<double> | plain list<decimal(38, 12)> | docs list<string> | one struct<name: string, weight: decimal(38, 9), fitted: date, tags: list<string>> | many list<struct<name: string, weight: decimal(38, 9), fitted: date, tags: list<string>>>
> 1 | {} | {"3 days",NULL} | {s,"x l"} | {NaN,-0} | {1.500000000000,NULL,0.000000000001} | {"{\"a\": 1}"} | (bolt,0.250000000,2031-01-01,"{a,NULL}") | {"(nut,2.000000000,,{})",NULL}
> 2 | {""} | {} | {} | {} | {} | {} | (,,,) | {}
> 3 | {NULL,"NULL","x,y"} | \N | \N | \N | \N | \N | \N | {}
> 4 | \N | \N | \N | \N | \N | \N | \N | {}
MERGE INTO nested t USING shop.public.nested s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 4
MERGE INTO nested_joined t USING shop.public.nested s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 4

SELECT count(DISTINCT table_name) AS tables, count(*) AS snapshots FROM system.snapshots;
> tables | snapshots
> 10 | 10
> SELECT 1

-- A change is followed even where the old and the new value compare as equal.
\use postgres
UPDATE numbers SET double = 0 WHERE id = 2;
UPDATE times SET span = '30 days' WHERE id = 1;
UPDATE texts SET b = '{"n":9007199254740995,"p":1.1}' WHERE id = 1;
UPDATE nested SET floats = '{NaN,0}' WHERE id = 1;
UPDATE nested SET one = NULL WHERE id = 2;
UPDATE nested SET id = 5 WHERE id = 3;
\use admin
MERGE INTO numbers t USING shop.public.numbers s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> MERGE 3
MERGE INTO times t USING shop.public.times s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> MERGE 4
MERGE INTO texts t USING shop.public.texts s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> MERGE 3
SELECT (SELECT double FROM numbers WHERE id = 2), (SELECT span FROM times WHERE id = 1), (SELECT b FROM texts WHERE id = 1);
> double | span | b
> 0 | 30 days | {"n": 9007199254740995, "p": 1.1}
> SELECT 1
MERGE INTO nested t USING shop.public.nested s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 5
\iceberg nested
> id int required key | words list<string> | spans list<string> | fits list<string> | floats list<double> | plain list<decimal(38, 12)> | docs list<string> | one struct<name: string, weight: decimal(38, 9), fitted: date, tags: list<string>> | many list<struct<name: string, weight: decimal(38, 9), fitted: date, tags: list<string>>>
> 1 | {} | {"3 days",NULL} | {s,"x l"} | {NaN,0} | {1.500000000000,NULL,0.000000000001} | {"{\"a\": 1}"} | (bolt,0.250000000,2031-01-01,"{a,NULL}") | {"(nut,2.000000000,,{})",NULL}
> 2 | {""} | {} | {} | {} | {} | {} | \N | {}
> 4 | \N | \N | \N | \N | \N | \N | \N | {}
> 5 | {NULL,"NULL","x,y"} | \N | \N | \N | \N | \N | \N | {}
