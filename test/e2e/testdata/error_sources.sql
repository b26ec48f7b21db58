-- A source that refuses fails the statement, and leaves nothing behind.
\use postgres
CREATE TABLE orders AS SELECT 1 AS id;
CREATE SCHEMA archive;
CREATE TABLE archive.invoices (id int);
\attach postgres
SELECT * FROM shop.public.order;
> ERROR 42P01: relation "shop.public."order"" does not exist
> HINT: Did you mean "orders"?
SELECT * FROM shop.public.invoices;
> ERROR 42P01: relation "shop.public.invoices" does not exist
> HINT: Did you mean shop.archive.invoices?
SELECT * FROM shop.nowhere.nothing;
> ERROR 42P01: relation "shop.nowhere.nothing" does not exist
> HINT: Connection "shop_db" has no such table in database ${pg_database}. Names keep the case that they have there.
SELECT * FROM shop.orders;
> ERROR 42P01: relation "shop.orders" does not exist
> DETAIL: The schema "shop" does not exist.
> HINT: shop is a catalog. Name the schema too: catalog.schema.table.
SELECT * FROM remote_query('shop_db', query => 'selec 1');
> ERROR 42601: syntax error at or near "selec"
> HINT: The source of connection "shop_db" reported this. Correct the remote query, or the view that the statement reads.
SELECT * FROM remote_query('shop_db', query => 'delete from orders returning id');
> ERROR 25006: a remote query can only read
> HINT: remote_query takes one SELECT, WITH, VALUES or TABLE statement.

CREATE FOREIGN CATALOG other USING CONNECTION shop_db OPTIONS (database 'nowhere');
> CREATE FOREIGN CATALOG
SELECT * FROM other.public.orders;
> ERROR 3D000: database "nowhere" does not exist
> HINT: The source of connection "shop_db" reported this. Correct the foreign catalog's database, or ALTER CONNECTION shop_db OPTIONS (database '...').

ALTER SECRET shop_password AS 'not the password';
> ALTER SECRET
CREATE TABLE orders AS SELECT * FROM shop.public.orders;
> ERROR 28P01: password authentication failed for user "postgres"
> HINT: The source of connection "shop_db" reported this. Correct the secret with ALTER SECRET, or ALTER CONNECTION shop_db OPTIONS (user '...', password secret('name')).
SHOW TABLES IN shop;
> ERROR 28P01: password authentication failed for user "postgres"
> HINT: The source of connection "shop_db" reported this. Correct the secret with ALTER SECRET, or ALTER CONNECTION shop_db OPTIONS (user '...', password secret('name')).
VALIDATE CONNECTION shop_db;
> check | ok | detail | remedy
> connect | f | password authentication failed for user "postgres" | The source of connection "shop_db" reported this. Correct the secret with ALTER SECRET, or ALTER CONNECTION shop_db OPTIONS (user '...', password secret('name')).
> VALIDATE CONNECTION
SHOW TABLES;
> catalog_name | schema_name | table_name
> SHOW
ALTER SECRET shop_password AS '${pg_password}';
> ALTER SECRET
CREATE TABLE orders AS SELECT * FROM shop.public.orders;
> SELECT 1

-- The file of a SQLite connection need not exist until it is read.
\attach sqlite
SELECT * FROM lite.main.notes;
> ERROR 08001: could not open "${files}/lite.db" for connection "lite_db"
> DETAIL: There is no readable regular file there.
> HINT: Check the file and its permissions, or ALTER CONNECTION lite_db OPTIONS (path '...').
