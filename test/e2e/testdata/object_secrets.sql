-- Secrets: rotation, pins, literal passwords, and who may point one at a server.
\use postgres
CREATE TABLE orders AS SELECT 1 AS id;
\attach postgres
CREATE SECRET shop_password AS 'other';
> ERROR 42710: secret "shop_password" already exists
> HINT: Choose another name, or drop the existing secret first.
CREATE SECRET IF NOT EXISTS shop_password AS 'other';
> NOTICE: secret "shop_password" already exists, skipping
> CREATE SECRET
SELECT * FROM shop.public.orders;
> id
> 1
> SELECT 1

-- A new value serves the next statement.
ALTER SECRET shop_password AS 'not the password';
> ALTER SECRET
SELECT * FROM shop.public.orders;
> ERROR 28P01: password authentication failed for user "postgres"
> HINT: The source of connection "shop_db" reported this. Correct the secret with ALTER SECRET, or ALTER CONNECTION shop_db OPTIONS (user '...', password secret('name')).
CREATE OR REPLACE SECRET shop_password AS '${pg_password}' FOR HOSTS ('127.0.0.1', 'db');
> CREATE SECRET
SELECT * FROM shop.public.orders;
> id
> 1
> SELECT 1
ALTER SECRET IF EXISTS gone AS 'value';
> NOTICE: secret "gone" does not exist, skipping
> ALTER SECRET

-- A pin outlasts rotation, and holds even against the admin.
ALTER SECRET shop_password AS '${pg_password}';
> ALTER SECRET
ALTER CONNECTION shop_db OPTIONS (host 'localhost');
> ERROR 42501: secret "shop_password" may not be sent to host "localhost"
> DETAIL: It is pinned to 127.0.0.1, db.
> HINT: Point the connection at a pinned host, or use another secret.
CREATE CONNECTION elsewhere TYPE POSTGRESQL OPTIONS (host 'localhost', port ${pg_port}, user 'u', password secret('shop_password'));
> ERROR 42501: secret "shop_password" may not be sent to host "localhost"
> DETAIL: It is pinned to 127.0.0.1, db.
> HINT: Point the connection at a pinned host, or use another secret.
ALTER SECRET shop_password FOR HOSTS ('localhost');
> ERROR 42501: secret "shop_password" cannot be pinned to another host without its value
> DETAIL: It is pinned to 127.0.0.1, db.
> HINT: Give the value again: ALTER SECRET ... AS '...' FOR HOSTS (...).
ALTER SECRET shop_password FOR HOSTS ('db');
> ALTER SECRET
\restart
SELECT * FROM shop.public.orders;
> ERROR 42501: secret "shop_password" may not be sent to host "127.0.0.1"
> DETAIL: It is pinned to db.
> HINT: Point the connection at a pinned host, or use another secret.
ALTER SECRET shop_password AS '${pg_password}' FOR HOSTS ('127.0.0.1');
> ALTER SECRET
SELECT * FROM shop.public.orders;
> id
> 1
> SELECT 1
SELECT secret_name, owner, source, hosts FROM system.secrets;
> secret_name | owner | source | hosts
> shop_password | admin | stored | {127.0.0.1}
> SELECT 1

-- secret() is valid only in a credential option.
SELECT secret('shop_password');
> ERROR 0A000: secret() in a query is not supported
> HINT: A secret's value cannot be read. secret() is valid only in a connection's credential options.
ALTER CONNECTION shop_db OPTIONS (user secret('shop_password'));
> ERROR 22023: option "user" is not a credential and cannot take secret()
> HINT: Write its value as a literal.
CREATE TABLE t WITH (note = secret('shop_password')) AS SELECT 1 AS id;
> ERROR 22023: table property "note" cannot hold a credential
> DETAIL: Properties are written to the table's Iceberg metadata, which every reader sees.
> HINT: Credentials and secret() belong in a connection's options.
CREATE TABLE t WITH (s3.secret-access-key = 'value') AS SELECT 1 AS id;
> ERROR 22023: table property "s3.secret-access-key" cannot hold a credential
> DETAIL: Properties are written to the table's Iceberg metadata, which every reader sees.
> HINT: Credentials and secret() belong in a connection's options.
CREATE FOREIGN CATALOG c USING CONNECTION shop_db OPTIONS (database secret('shop_password'));
> ERROR 22023: option "database" cannot take secret()
> HINT: secret() is valid only in a connection's credential options.
ALTER CONNECTION shop_db OPTIONS (password secret('shop_pasword'));
> ERROR 42704: the secret named in option "password" does not exist
> HINT: Did you mean "shop_password"?

-- The host's variables and files are closed unless the operator opens them.
CREATE SECRET s FROM ENV 'SHOP_PASSWORD';
> ERROR 42501: this gateway reads no secrets from its environment
> HINT: Start it with --secret-env-prefix, or give the value with AS '...'.
CREATE SECRET s FROM FILE 'shop';
> ERROR 42501: this gateway reads no secrets from files
> HINT: Start it with --secret-dir, or give the value with AS '...'.

-- A literal password becomes a secret that lives as long as a connection uses it.
CREATE CONNECTION a TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', password 'first');
> NOTICE: the value of "password" is stored as the secret a_password
> HINT: Others need READ on that secret to use the connection. Change it with ALTER SECRET a_password AS '...'.
> CREATE CONNECTION
ALTER CONNECTION a OPTIONS (password 'second');
> NOTICE: the value of "password" is stored as the secret a_password
> HINT: Others need READ on that secret to use the connection. Change it with ALTER SECRET a_password AS '...'.
> ALTER CONNECTION
CREATE CONNECTION b TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', password secret('a_password'));
> CREATE CONNECTION
-- Now that b uses it too, a new literal for a must not change it.
ALTER CONNECTION a OPTIONS (password 'third');
> NOTICE: the value of "password" is stored as the secret a_password_2
> HINT: Others need READ on that secret to use the connection. Change it with ALTER SECRET a_password_2 AS '...'.
> ALTER CONNECTION
SELECT connection_name, options ->> 'password' AS password FROM system.connections;
> connection_name | password
> a | secret('a_password_2')
> b | secret('a_password')
> shop_db | secret('shop_password')
> SELECT 3
DROP CONNECTION a;
> DROP CONNECTION
ALTER CONNECTION b OPTIONS (DROP password);
> ALTER CONNECTION
SHOW SECRETS;
> name | owner | comment
> shop_password | admin | \N
> SHOW

CREATE USER ana PASSWORD 'ana-password';
> CREATE ROLE
GRANT CREATE CONNECTION, CREATE SECRET ON WORKSPACE TO ana;
> GRANT
GRANT READ ON SECRET shop_password TO ana;
> GRANT
ALTER CONNECTION shop_db OWNER TO ana;
> ALTER CONNECTION
\connect ana ana-password
CREATE SECRET s FROM ENV 'SHOP_PASSWORD';
> ERROR 42501: permission denied: only the operator may do this
> HINT: Connect as the admin of the first workspace.
ALTER SECRET shop_password AS 'mine';
> ERROR 42501: must be owner of secret shop_password
> HINT: Ask its owner to run the statement, or to run: ALTER SECRET shop_password OWNER TO ana;
-- READ lets her use the secret where it is. To send it anywhere else takes REFERENCES.
CREATE CONNECTION mine TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', password secret('shop_password'));
> ERROR 42501: permission denied for secret shop_password
> HINT: GRANT REFERENCES ON SECRET shop_password TO ana;
CREATE OR REPLACE CONNECTION shop_db TYPE POSTGRESQL OPTIONS (host '127.0.0.1', port ${pg_port}, user 'u', password secret('shop_password'));
> ERROR 42501: permission denied for secret shop_password
> HINT: GRANT REFERENCES ON SECRET shop_password TO ana;
ALTER CONNECTION shop_db OPTIONS (user 'other');
> ERROR 42501: permission denied for secret shop_password
> HINT: GRANT REFERENCES ON SECRET shop_password TO ana;
ALTER CONNECTION shop_db OPTIONS (sslmode 'disable');
> ERROR 42501: permission denied for secret shop_password
> HINT: GRANT REFERENCES ON SECRET shop_password TO ana;
ALTER CONNECTION shop_db OPTIONS (DROP database);
> ERROR 42501: permission denied for secret shop_password
> HINT: GRANT REFERENCES ON SECRET shop_password TO ana;
ALTER CONNECTION shop_db OPTIONS (max_connections 3);
> ALTER CONNECTION
\use admin
GRANT REFERENCES ON SECRET shop_password TO ana;
> GRANT
\use ana
ALTER CONNECTION shop_db OPTIONS (sslmode 'disable');
> ALTER CONNECTION

-- A connection's new owner does not own its old password, but may give it her own.
\use admin
ALTER CONNECTION b OPTIONS (password 'the admin''s');
> NOTICE: the value of "password" is stored as the secret b_password
> HINT: Others need READ on that secret to use the connection. Change it with ALTER SECRET b_password AS '...'.
> ALTER CONNECTION
ALTER CONNECTION b OWNER TO ana;
> ALTER CONNECTION
\use ana
ALTER CONNECTION b OPTIONS (user 'other');
> ERROR 42501: permission denied for secret b_password
> HINT: GRANT REFERENCES ON SECRET b_password TO ana;
ALTER CONNECTION b OPTIONS (user 'other', password 'hers');
> NOTICE: the value of "password" is stored as the secret b_password_2
> HINT: Others need READ on that secret to use the connection. Change it with ALTER SECRET b_password_2 AS '...'.
> ALTER CONNECTION
\use admin
SHOW SECRETS;
> name | owner | comment
> b_password_2 | ana | \N
> shop_password | admin | \N
> SHOW

SELECT DISTINCT statement FROM system.access_events WHERE statement LIKE 'ALTER%redacted%';
> statement
> ALTER CONNECTION a OPTIONS (password '[redacted]')
> ALTER CONNECTION b OPTIONS (password '[redacted]')
> ALTER CONNECTION b OPTIONS (user 'other', password '[redacted]')
> ALTER CONNECTION shop_db OPTIONS (user secret('[redacted]'))
> ALTER SECRET shop_password AS '[redacted]'
> ALTER SECRET shop_password AS '[redacted]' FOR HOSTS ('127.0.0.1')
> SELECT 6
