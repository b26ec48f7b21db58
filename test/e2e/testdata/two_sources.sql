-- One load joins PostgreSQL with SQLite. Ten decimals survive, and the three time types stay apart.
\use postgres
CREATE TABLE rates (id int PRIMARY KEY, rate numeric(20,10), opens time, seen timestamp, fixed timestamptz);
INSERT INTO rates VALUES (1, 1234567890.0123456789, '09:30:00.000001', '2031-01-02 03:04:05', '2031-01-02 03:04:05+02');
\use sqlite
CREATE TABLE names (id integer PRIMARY KEY, name text);
INSERT INTO names VALUES (1, 'złoty');
\attach postgres
\attach sqlite

CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
CREATE TABLE rates AS SELECT name, rate, opens, seen, fixed FROM shop.public.rates JOIN lite.main.names USING (id);
> NOTICE: column main.public.rates.opens is stored as Iceberg time, which Spark cannot read
> HINT: For Spark, select opens::text instead.
> SELECT 1
\iceberg rates
> name string | rate decimal(20, 10) | opens time | seen timestamp | fixed timestamptz
> złoty | 1234567890.0123456789 | 09:30:00.000001 | 2031-01-02 03:04:05 | 2031-01-02 01:04:05+00
\snapshots rates headgate.principal headgate.via total-records
> append headgate.principal=admin headgate.via=sql total-records=1

-- Only its owner may read it.
\connect ana wrong-password
> FATAL 28P01: password authentication failed for user "ana"
> HINT: Check the user name and the password. An administrator can set a new one with ALTER USER.
\connect ana ana-password
SELECT name FROM rates;
> ERROR 42501: permission denied for table main.public.rates
> HINT: GRANT SELECT ON TABLE main.public.rates TO ana;
