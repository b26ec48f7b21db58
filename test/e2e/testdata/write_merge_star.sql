-- With * nobody wrote a cast, so MERGE stores a value unchanged or refuses it.
CREATE TABLE exact (id int PRIMARY KEY, price numeric(10,2), n int, ratio real, at timestamp(3), day date, code varchar(3), steps numeric(4,1)[]);
> CREATE TABLE
CREATE TABLE fine (id bigint, price numeric(10,4), n numeric(10,4), ratio float8, at timestamp, day timestamp, code text, steps numeric(6,3)[]);
> CREATE TABLE
INSERT INTO fine VALUES
  (1, 1.25, 7, 0.5, '2024-01-05 01:02:03.456', '2024-01-05', 'abc', '{1.5,NULL}'), (2, NULL, NULL, 'NaN', NULL, NULL, NULL, NULL);
> INSERT 0 2
MERGE INTO exact t USING fine s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
INSERT INTO fine (id, price) VALUES (3, 1.255);
> INSERT 0 1
INSERT INTO fine (id, n) VALUES (4, 7.5);
> INSERT 0 1
INSERT INTO fine (id, ratio) VALUES (5, 0.1);
> INSERT 0 1
INSERT INTO fine (id, at) VALUES (6, '2024-01-05 01:02:03.4567');
> INSERT 0 1
INSERT INTO fine (id, day) VALUES (7, '2024-01-05 12:00');
> INSERT 0 1
INSERT INTO fine (id, code) VALUES (8, 'abc ');
> INSERT 0 1
INSERT INTO fine (id, steps) VALUES (9, '{1.5,1.25}');
> INSERT 0 1
MERGE INTO exact t USING fine s ON t.id = s.id WHEN NOT MATCHED AND s.id = 3 THEN INSERT *;
> ERROR 22003: cannot store '1.2550' as numeric(10,2) in column main.public.exact.price
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast price in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO exact t USING fine s ON t.id = s.id WHEN NOT MATCHED AND s.id = 4 THEN INSERT *;
> ERROR 22003: cannot store '7.5000' as integer in column main.public.exact.n
> DETAIL: Row with id = 4. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast n in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO exact t USING fine s ON t.id = s.id WHEN NOT MATCHED AND s.id = 5 THEN INSERT *;
> ERROR 22003: cannot store '0.1' as real in column main.public.exact.ratio
> DETAIL: Row with id = 5. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast ratio in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO exact t USING fine s ON t.id = s.id WHEN NOT MATCHED AND s.id = 6 THEN INSERT *;
> ERROR 22008: cannot store '2024-01-05 01:02:03.4567' as timestamp(3) without time zone in column main.public.exact.at
> DETAIL: Row with id = 6. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast at in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO exact t USING fine s ON t.id = s.id WHEN NOT MATCHED AND s.id = 7 THEN INSERT *;
> ERROR 22008: cannot store '2024-01-05 12:00:00' as date in column main.public.exact.day
> DETAIL: Row with id = 7. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast day in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO exact t USING fine s ON t.id = s.id WHEN NOT MATCHED AND s.id = 8 THEN INSERT *;
> ERROR 22001: value too long for type character varying(3) in column main.public.exact.code
> DETAIL: Row with id = 8. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast code in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO exact t USING fine s ON t.id = s.id WHEN NOT MATCHED AND s.id = 9 THEN INSERT *;
> ERROR 22003: cannot store '1.250' as numeric(4,1) in column main.public.exact.steps
> DETAIL: Row with id = 9. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast steps in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
-- A written-out assignment rounds as in PostgreSQL.
MERGE INTO exact t USING fine s ON t.id = s.id
  WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.price, s.n, s.ratio, s.at, s.day, s.code, s.steps);
> MERGE 7
SELECT * FROM exact ORDER BY id;
> id | price | n | ratio | at | day | code | steps
> 1 | 1.25 | 7 | 0.5 | 2024-01-05 01:02:03.456 | 2024-01-05 | abc | {1.5,NULL}
> 2 | \N | \N | NaN | \N | \N | \N | \N
> 3 | 1.26 | \N | \N | \N | \N | \N | \N
> 4 | \N | 8 | \N | \N | \N | \N | \N
> 5 | \N | \N | 0.1 | \N | \N | \N | \N
> 6 | \N | \N | \N | 2024-01-05 01:02:03.457 | \N | \N | \N
> 7 | \N | \N | \N | \N | 2024-01-05 | \N | \N
> 8 | \N | \N | \N | \N | \N | abc | \N
> 9 | \N | \N | \N | \N | \N | \N | {1.5,1.3}
> SELECT 9
MERGE INTO exact t USING fine s ON t.id = s.id WHEN MATCHED AND s.id = 3 THEN UPDATE SET *;
> ERROR 22003: cannot store '1.2550' as numeric(10,2) in column main.public.exact.price
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast price in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO exact t USING (SELECT id, price::numeric(10,2), n, ratio, at, day, code, steps FROM fine WHERE id = 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET *;
> MERGE 1

-- Floats and plain numerics. A float is the number that it prints as.
\use postgres
CREATE TABLE loose (id int, plain numeric, float float8, big bigint);
INSERT INTO loose VALUES (1, 2.000, 2, 9007199254740992), (2, 0.10, 0.1, 9007199254740993), (3, 0.12345678901234567891, 0.30000000000000004, 0);
\attach postgres
CREATE TABLE cents (id int PRIMARY KEY, v numeric(10,2));
> CREATE TABLE
CREATE TABLE counts (id int PRIMARY KEY, v int);
> CREATE TABLE
CREATE TABLE doubles (id int PRIMARY KEY, v float8);
> CREATE TABLE
CREATE TABLE vast (id int PRIMARY KEY, v numeric(50,2));
> CREATE TABLE
MERGE INTO cents t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id < 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
MERGE INTO cents t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id = 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '0.12345678901234567891' as numeric(10,2) in column main.public.cents.v
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO cents t USING (SELECT id, float AS v FROM shop.public.loose WHERE id < 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
MERGE INTO cents t USING (SELECT id, float AS v FROM shop.public.loose WHERE id = 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '0.30000000000000004' as numeric(10,2) in column main.public.cents.v
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
SELECT * FROM cents ORDER BY id;
> id | v
> 1 | 2.00
> 2 | 0.10
> SELECT 2
MERGE INTO vast t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id < 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
MERGE INTO vast t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id = 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '0.12345678901234567891' as numeric(50,2) in column main.public.vast.v
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO vast t USING (SELECT id, float AS v FROM shop.public.loose WHERE id < 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
MERGE INTO vast t USING (SELECT id, float AS v FROM shop.public.loose WHERE id = 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '0.30000000000000004' as numeric(50,2) in column main.public.vast.v
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
SELECT * FROM vast ORDER BY id;
> id | v
> 1 | 2.00
> 2 | 0.10
> SELECT 2
MERGE INTO counts t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id = 1) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 1
MERGE INTO counts t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id = 2) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '0.10' as integer in column main.public.counts.v
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO counts t USING (SELECT id, float AS v FROM shop.public.loose WHERE id = 1) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 1
MERGE INTO counts t USING (SELECT id, float AS v FROM shop.public.loose WHERE id = 2) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '0.1' as integer in column main.public.counts.v
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO doubles t USING (SELECT id, big AS v FROM shop.public.loose WHERE id = 1) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 1
MERGE INTO doubles t USING (SELECT id, big AS v FROM shop.public.loose WHERE id = 2) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '9007199254740993' as double precision in column main.public.doubles.v
> DETAIL: Row with id = 2. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
MERGE INTO doubles t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id < 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> MERGE 2
MERGE INTO doubles t USING (SELECT id, plain AS v FROM shop.public.loose WHERE id = 3) s ON t.id = s.id
  WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
> ERROR 22003: cannot store '0.12345678901234567891' as double precision in column main.public.doubles.v
> DETAIL: Row with id = 3. Nothing was committed.
> HINT: With * no value is rounded or cut. Cast v in the source of MERGE, or give the column a wider type with CREATE OR REPLACE TABLE ... AS.
SELECT * FROM doubles ORDER BY id;
> id | v
> 1 | 2
> 2 | 0.1
> SELECT 2
