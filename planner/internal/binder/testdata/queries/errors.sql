-- Values
select 5/0
select 5%0
select price/0 from sales
select price%0 from sales
select weight/0 from sales
select 2::float8/0::float8
select interval '1 day'/0
select 2147483640 + person from sales
select 32767::int2 + qty from sales
select 9223372036854775807 * id from sales
select -x from (values (-2147483648), (1)) t(x)
select x / -1 from (values (-2147483648), (1)) t(x)
select weight * 1e300 from sales
select f4 * f4 from kinds
select weight * 1e-300 * 1e-300 from sales
select (weight * 1e100)::float4 from sales
select price::int2 from sales
select weight::int from sales
select f8::int from kinds
select v::int from edges where n = 1
select price::numeric(5,2) from sales
select x::numeric(2,1) from (values (9.99), (1.00)) t(x)
select x::int from (values (2147483647.5), (1.0)) t(x)
select x::int from (values (2147483647.5::float8), (1)) t(x)
select '2.5'::int
select name::int from people
select name::date from people
select name::json from people
select sqrt(weight) from sales
select ln(weight) from sales
select power(0::float8, -1)
select power(10::float8, 400)
select substr(name, 1, -1) from people
select split_part('a', ',', 0)
select chr(0)
select 'ab' like 'a\'
select 'a' ~ '('
select repeat('ab', 2000000000)
select encode('a', 'rot13')
select make_date(2023, 2, 29)
select born + 2147483647 from people
select d - d from edges
select extract(fortnight from now())
select extract(hour from current_date)
select now() at time zone 'Mars/Olympus'
select (select id from people)
select * from generate_series(1, 3, 0)
select 1 limit -1
select 1 offset -1
select ntile(0) over ()
-- Types
select '007'::text = 7
select '{}'::json = '{}'::json
select distinct j from kinds
select n from kinds order by j
select j from kinds union select j from kinds
select born + born from people
select born + '1' from people
select '1' + '2'
select 1 || 2
select weight % 2 from sales
select round(weight, 1) from sales
select sum(name) from people
select sum('1')
select max(active) from people
select ints = array[1.5] from kinds
select nosuch(1)
select 1::nosuch
select true::date
select 1::int8::bool
select 1 where 1
select not 1
select case when true then 1 else 'a'::text end
select coalesce(born, 1) from people
select coalesce(t, d) from kinds
select 1 union select 'a'
select 1 union select true
select array[]
select id[1] from people
select (id).x from people
select (p).x from people p
select 1 = any(1)
select cardinality('{}')
select 1 limit true
select id in (1, name) from people
-- Names and clauses
select x
select *
select q.id from people
select id from people a, people b
select 1 from people, people
select 1 from people p(a, b, c, d, e, f, g)
select 1 from people join sales using (name)
select 1 from people p, (select p.id) t
select 1 from people p right join lateral (select p.id) t on true
select 1 from people a, people b join people c on a.id = c.id
select people.id from (people join sales using (id)) j
select 1 order by 2
select 1 order by 'a'
select 1 a, 2 a order by a
select distinct name from people order by id
select distinct on (name) id from people order by id
select id from people limit id
select 1 union select 1, 2
select 1 a union select 2 order by a + 1
values (1), (1, 2)
select (select 1, 2)
select 1 in (select 1, 2)
select (1, 2) = (1, 2, 3)
select name, count(*) from people
select team from people group by team having id > 1
select team from people group by team order by name
select (select name) from people group by team
select count(*) from people group by 1
select sum(count(*)) from people
select 1 from people where row_number() over () = 1
select 1 from people join sales on count(*) > 0
select sum(rank() over ()) from people
select rank() from people
select lower(name) over () from people
select count() from people
select sum(id) over w from people
select array_agg(distinct id order by name) from people
select sum(id) over (rows -1 preceding) from people
select 1 from people where generate_series(1, 2) = 1
with a as (select 1), a as (select 2) select 1
with a(x, y) as (select 1) select 1
with a as (select * from a) select 1
with recursive r as (select * from r) select 1
with recursive r(n) as (select 1 union all select a.n from r a, r b) select 1
with recursive r(n) as (select 1 union all select max(n) from r) select 1
with recursive r(n) as (select 1 union all select (select n from r)) select 1
with recursive r(n) as (select 1 union all select n + 0.5 from r) select 1
select id from people where id + 2147483647 > 0
select id from people where -2147483647 - id < 0
select id from people where id * 2147483647 = 2147483647
select id from people where (id + 2147483647)::bigint > 0
select x from (select id + 2147483647 from people) t(x) where x > 0
select id + 9223372036854775807 between 1 and 5 from sales
select qty * 20000::smallint in (1, 2) from sales
select merge_action()
select unnest(array[1], array[2])
select * from unnest(array[1], 2)
select * from unnest(array[1], array[2]) t(a, b, c)
select unnest from unnest(array[1], array[2])
select sum(id + 2147483647) from people
select id from people where -(id - 2147483647 - 2) > 0
select -x from (select -2147483647 - id from people where id = 1) t(x) where -x > 0
select -x from (select (-32767 - id)::smallint from people where id = 1) t(x)
