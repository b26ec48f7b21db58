-- A value that does not fit names its column, even among columns of one type.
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
> HINT: Shorten the value, or use a longer type.
INSERT INTO narrow VALUES (2, 'a', 'b', 1, 99.995);
> ERROR 22003: numeric field overflow in column main.public.narrow.gross
> DETAIL: A field with precision 4, scale 2 must round to an absolute value less than 10^2.
> HINT: Change the value, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow VALUES (3000000000, 'a', 'b');
> ERROR 22003: integer out of range in column main.public.narrow.id
> HINT: Change the value, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT id + 1, code || 'x', repeat(note, 4) FROM narrow;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> HINT: Shorten the value, or use a longer type.
UPDATE narrow SET net = net * 2, gross = gross * 2;
> ERROR 22003: numeric field overflow in column main.public.narrow.gross
> DETAIL: A field with precision 4, scale 2 must round to an absolute value less than 10^2.
> HINT: Change the value, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
UPDATE narrow SET net = net * 100, gross = gross * 1 RETURNING id;
> ERROR 22003: numeric field overflow in column main.public.narrow.net
> DETAIL: A field with precision 4, scale 2 must round to an absolute value less than 10^2.
> HINT: Change the value, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT id, code || 'x', note || 'long' FROM narrow ON CONFLICT DO NOTHING;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> HINT: Shorten the value, or use a longer type.
INSERT INTO narrow SELECT id::bigint, 'a', 'b' FROM narrow ON CONFLICT (id) DO UPDATE SET code = excluded.code || 'x', note = excluded.note || 'long';
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> HINT: Shorten the value, or use a longer type.
-- An overflow elsewhere blames no column.
UPDATE narrow SET net = net * 2 WHERE (id + 2147483647) % 2 = 0;
> ERROR 22003: integer out of range
> HINT: Cast the operands to a wider type.
\oracle off
MERGE INTO narrow t USING (SELECT * FROM shop.public.wide WHERE id < 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> HINT: Shorten the value, or use a longer type.
INSERT INTO narrow SELECT * FROM shop.public.wide WHERE id = 2;
> ERROR 22001: value too long for type character varying(3) in column main.public.narrow.note
> HINT: Shorten the value, or use a longer type.
INSERT INTO narrow SELECT * FROM shop.public.wide WHERE id = 3;
> ERROR 22003: numeric field overflow in column main.public.narrow.gross
> DETAIL: A field with precision 4, scale 2 must round to an absolute value less than 10^2.
> HINT: Change the value, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
INSERT INTO narrow SELECT * FROM shop.public.wide WHERE id > 3;
> ERROR 22003: integer out of range in column main.public.narrow.id
> HINT: Change the value, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
\iceberg narrow
> id int required key | code string required | note string required | net decimal(4, 2) | gross decimal(4, 2)
> 1 | a | b | 1.00 | 99.00
