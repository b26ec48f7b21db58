CREATE TABLE people (id int PRIMARY KEY, name varchar(10), team char(4), born date, active bool, tags text[]);
INSERT INTO people VALUES
  (1, 'Ana', 'red', '1990-05-17', true, '{a,b}'), (2, 'bo', 'red', '2000-02-29', false, '{}'),
  (3, 'Zoë', 'blue', NULL, NULL, '{"x y",NULL}'), (4, NULL, NULL, '1969-12-31', true, NULL);

CREATE TABLE sales (id bigint PRIMARY KEY, person int, qty smallint, price numeric(10,2), rate numeric, weight float8, at timestamptz);
INSERT INTO sales VALUES
  (1, 1, 2, 10.50, 1.0, 0.5, '2024-03-10 06:30+00'), (2, 1, 3, 0.05, 1.00, -2.5, '2024-11-03 06:30:15.25+00'),
  (3, 2, -7, 99999999.99, 10, 1e10, '2024-01-31 23:00+00'), (4, 9, NULL, NULL, -0.333333333333333333333333333333333333333333, NULL, NULL),
  (5, NULL, 0, -3.00, 9.5, 0, '1999-12-31 23:59:59.999999+00');

CREATE TABLE kinds (
  n int, "Total" int, total int, f4 float4, f8 float8, wide numeric(50,10), big numeric(38,2), tiny numeric(38,30), frac numeric(3,3),
  b bytea, u uuid, t time, ts timestamp, d date, i interval, j json, jb jsonb, ints int[], spans interval[], o oid, txt text
);
INSERT INTO kinds VALUES
  (1, 10, 20, 0.1, 'NaN', 1e39, 999999999999999999999999999999999999.99, 1.5, 0.5, '\x00ff5c', 'ffffffff-0000-4000-8000-000000000001', '24:00',
   '0044-03-15 10:00:00.5 BC', '0044-03-15 BC', '1 year 2 mons -3 days 04:05:06.7', '{"b": 1.50, "a": [1, "é\n", null], "b": {"c":  2}}',
   '{"k": 1.0, "s": "1.0"}', '{1,NULL,3}', '{"1 day",NULL}', 4000000000, ' 12 '),
  (2, 11, 21, 1e30, '-0', -0.5, 1.50, 1e-30, -0.025, '', '00000000-0000-4000-8000-000000000002', '01:02:03.000004',
   '2024-02-29 12:34:56.789', '2024-12-30', '30 days', '[]', '{"k": 1.00, "s": "1.0"}', '{}', '{}', 1, '-7'),
  (3, NULL, NULL, NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '1 mon', NULL, NULL, NULL, NULL, NULL, NULL);

CREATE TABLE edges (n int, d date, ts timestamp, tz timestamptz, v numeric);
INSERT INTO edges VALUES (1, 'infinity', 'infinity', 'infinity', 'NaN'), (2, '-infinity', '-infinity', '-infinity', '-Infinity'), (3, '2000-01-01', '2000-01-01', '2000-01-01', 2);

CREATE TABLE nothing (id int, amount numeric(5,2));
