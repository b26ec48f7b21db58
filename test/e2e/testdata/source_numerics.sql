-- A numeric without precision gets the decimal that holds every value, or else is kept as exact text.
\use postgres
CREATE TABLE plain (id int PRIMARY KEY, few numeric, third numeric, extreme numeric, special numeric);
INSERT INTO plain VALUES (1, 7, 7, 1e45, 'Infinity'), (2, 1.50, 1/3::numeric, 1e-45, '-Infinity'), (3, NULL, 0, 1.50, 'NaN');
CREATE TABLE rates (id int PRIMARY KEY, rate numeric, steps numeric[]);
INSERT INTO rates VALUES (1, 1.25, '{1}'), (2, NULL, NULL);
\attach postgres
CREATE TABLE plain AS SELECT * FROM shop.public.plain;
> NOTICE: column main.public.plain.extreme is stored as exact text, because no Iceberg decimal holds all its values
> HINT: Headgate still reads it as numeric. For a decimal, cast it to numeric(p,s) with p up to 38.
> NOTICE: column main.public.plain.special is stored as exact text, because no Iceberg decimal holds all its values
> HINT: Headgate still reads it as numeric. For a decimal, cast it to numeric(p,s) with p up to 38.
> SELECT 3
\iceberg plain
> id int required key | few decimal(38, 9) | third decimal(38, 20) | extreme string | special string
> 1 | 7.000000000 | 7.00000000000000000000 | 1000000000000000000000000000000000000000000000 | Infinity
> 2 | 1.500000000 | 0.33333333333333333333 | 0.000000000000000000000000000000000000000000001 | -Infinity
> 3 | \N | 0.00000000000000000000 | 1.50 | NaN
SELECT * FROM plain;
> id | few | third | extreme | special
> 1 | 7 | 7 | 1000000000000000000000000000000000000000000000 | Infinity
> 2 | 1.5 | 0.33333333333333333333 | 0.000000000000000000000000000000000000000000001 | -Infinity
> 3 | \N | 0 | 1.50 | NaN
> SELECT 3
CREATE TABLE plain_joined AS SELECT s.* FROM shop.public.plain s JOIN plain USING (id);
> NOTICE: column main.public.plain_joined.extreme is stored as exact text, because no Iceberg decimal holds all its values
> HINT: Headgate still reads it as numeric. For a decimal, cast it to numeric(p,s) with p up to 38.
> NOTICE: column main.public.plain_joined.special is stored as exact text, because no Iceberg decimal holds all its values
> HINT: Headgate still reads it as numeric. For a decimal, cast it to numeric(p,s) with p up to 38.
> SELECT 3
\iceberg plain_joined
> id int | few decimal(38, 9) | third decimal(38, 20) | extreme string | special string
> 1 | 7.000000000 | 7.00000000000000000000 | 1000000000000000000000000000000000000000000000 | Infinity
> 2 | 1.500000000 | 0.33333333333333333333 | 0.000000000000000000000000000000000000000000001 | -Infinity
> 3 | \N | 0.00000000000000000000 | 1.50 | NaN
MERGE INTO plain t USING shop.public.plain s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> MERGE 3
SELECT count(*) FROM system.snapshots WHERE table_name = 'plain';
> count
> 1
> SELECT 1
SELECT id FROM plain WHERE extreme > 1 AND special > 0 ORDER BY extreme;
> id
> 3
> 1
> SELECT 2

-- A later value that does not fit is refused by every kind of write, and is never rounded.
CREATE TABLE rates AS SELECT * FROM shop.public.rates;
> SELECT 2
\use postgres
INSERT INTO rates VALUES (3, 0.0123456789012, '{}'), (4, round(12345678901234567890123456789.5, 60), '{}');
\use admin
INSERT INTO rates (id, rate) SELECT id, rate FROM shop.public.rates WHERE id > 2;
> ERROR 22003: cannot store '0.0123456789012' as numeric(38,9) in column main.public.rates.rate
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 9).
INSERT INTO rates SELECT * FROM shop.public.rates ON CONFLICT (id) DO UPDATE SET rate = excluded.rate;
> ERROR 22003: cannot store '0.0123456789012' as numeric(38,9) in column main.public.rates.rate
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 9).
MERGE INTO rates t USING shop.public.rates s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE;
> ERROR 22003: cannot store '0.0123456789012' as numeric(38,9) in column main.public.rates.rate
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 9).
UPDATE rates SET rate = rate / 3;
> ERROR 22003: cannot store '0.41666666666666666667' as numeric(38,9) in column main.public.rates.rate
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 9).
UPDATE rates SET steps = ARRAY[1, rate / 3] WHERE id = 1;
> ERROR 22003: cannot store '0.41666666666666666667' as numeric(38,9) in column main.public.rates.steps
> DETAIL: Row with id = 1. Nothing was committed.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value.
INSERT INTO rates VALUES (7, 2 / 3.0);
> ERROR 22003: cannot store '0.66666666666666666667' as numeric(38,9) in column main.public.rates.rate
> DETAIL: Row with id = 7. Nothing was committed.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 9).
INSERT INTO rates VALUES (7, 0.0000000001);
> ERROR 22003: numeric field overflow in column main.public.rates.rate
> DETAIL: Row with id = 7. A field with precision 38, scale 9 cannot hold 0.0000000001 exactly.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 9).
-- The direct load refuses it too. Iceberg can hold the value, so on_unrepresentable does not apply to it.
ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp');
> ALTER CONNECTION
CREATE TABLE bare AS SELECT id, rate FROM shop.public.rates WITH NO DATA;
> CREATE TABLE AS
INSERT INTO bare SELECT id, rate FROM shop.public.rates;
> ERROR 22003: cannot store shop.public.rates.rate = '0.0123456789012' as numeric(38,9)
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: The column holds 29 digits before the point and 9 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 9).
ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'error');
> ALTER CONNECTION

-- Trailing zeros need no room.
MERGE INTO rates t USING (SELECT * FROM shop.public.rates WHERE id = 4) s ON t.id = s.id WHEN NOT MATCHED THEN INSERT *;
> MERGE 1
INSERT INTO rates SELECT 5, (id / 10.0)::float8, ARRAY[id] FROM rates WHERE id = 1;
> INSERT 0 1
SELECT * FROM rates WHERE id > 3;
> id | rate | steps
> 4 | 12345678901234567890123456789.5 | {}
> 5 | 0.1 | {1}
> SELECT 2
DELETE FROM rates WHERE id > 3;
> DELETE 2
\use postgres
DELETE FROM rates WHERE id = 4;
\use admin

-- Both remedies work.
MERGE INTO rates t USING (SELECT id, round(rate, 9) AS rate, steps FROM shop.public.rates) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 3
SELECT * FROM rates;
> id | rate | steps
> 1 | 1.25 | {1}
> 2 | \N | \N
> 3 | 0.012345679 | {}
> SELECT 3
CREATE OR REPLACE TABLE rates AS SELECT * FROM shop.public.rates;
> SELECT 3
\iceberg rates
> id int required key | rate decimal(38, 13) | steps list<decimal(38, 9)>
> 1 | 1.2500000000000 | {1.000000000}
> 2 | \N | \N
> 3 | 0.0123456789012 | {}

\use postgres
UPDATE rates SET rate = 'NaN' WHERE id = 2;
\use admin
MERGE INTO rates t USING shop.public.rates s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *;
> ERROR 22003: cannot store 'NaN' as numeric(38,13) in column main.public.rates.rate
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: The column holds 25 digits before the point and 13 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(rate, 13).

-- A key that is such a numeric names its own row.
CREATE TABLE keyed (k numeric PRIMARY KEY);
> CREATE TABLE
MERGE INTO keyed USING shop.public.plain s ON k = s.third WHEN NOT MATCHED THEN INSERT VALUES (s.third);
> ERROR 22003: cannot store '0.33333333333333333333' as numeric(38,18) in column main.public.keyed.k
> DETAIL: Row with k = 0.33333333333333333333. Nothing was committed.
> HINT: The column holds 20 digits before the point and 18 after it. Load the table again with CREATE OR REPLACE TABLE ... AS, which makes room for every value, or drop further decimals with round(k, 18).

-- numeric_as fixes the type beforehand.
ALTER CONNECTION shop_db OPTIONS (numeric_as 'decimal(10,4)');
> ALTER CONNECTION
CREATE TABLE fixed AS SELECT id, few FROM shop.public.plain;
> SELECT 3
\iceberg fixed
> id int required key | few decimal(10, 4)
> 1 | 7.0000
> 2 | 1.5000
> 3 | \N
CREATE TABLE thirds AS SELECT id, third FROM shop.public.plain;
> ERROR 22003: cannot store shop.public.plain.third = '0.33333333333333333333' as numeric(10,4)
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: Use third::text, or ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp').
SELECT id, third::text FROM shop.public.plain;
> id | third
> 1 | 7.0000
> 2 | 0.33333333333333333333
> 3 | 0.0000
> SELECT 3
ALTER CONNECTION shop_db OPTIONS (on_unrepresentable 'clamp');
> ALTER CONNECTION
SELECT id, third, extreme FROM shop.public.plain;
> WARNING 01000: on_unrepresentable replaced values of shop.public.plain.third: 1
> WARNING 01000: on_unrepresentable replaced values of shop.public.plain.extreme: 2
> id | third | extreme
> 1 | 7.0000 | 999999.9999
> 2 | 0.3333 | 0.0000
> 3 | 0.0000 | 1.5000
> SELECT 3
ALTER CONNECTION shop_db OPTIONS (numeric_as 'text');
> ALTER CONNECTION
CREATE TABLE spelled AS SELECT * FROM shop.public.plain;
> SELECT 3
SELECT * FROM spelled;
> id | few | third | extreme | special
> 1 | 7 | 7 | 1000000000000000000000000000000000000000000000 | Infinity
> 2 | 1.50 | 0.33333333333333333333 | 0.000000000000000000000000000000000000000000001 | -Infinity
> 3 | \N | 0 | 1.50 | NaN
> SELECT 3
ALTER CONNECTION shop_db OPTIONS (numeric_as 'double');
> ERROR 22023: invalid value for option "numeric_as"
> HINT: The value must be 'auto', 'text' or 'decimal(p,s)', with p from 1 to 38 and s from 0 to p.
