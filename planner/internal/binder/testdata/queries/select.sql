select * from kinds
select * from people
table sales
select * from nothing
select from people
select count(*) from (select from people) t
select "B", b from (select 1 as b, 2 as "B") t
select public.people.id, people.*, (select 1 as one), exists(select), case when true then id end, case when false then 1 else id end, id::text, 1::text, array[1], coalesce(1) from people
select active is true, active is not true, active is false, active is not false, active is unknown, active is not unknown, not active, active or null, name is distinct from 'bo', name is not distinct from null from people
select id between 2 and 3, id not between 2 and 3, id between symmetric 3 and 1, (select id) between 1 and (select 2), id in (1, null), id not in (1, 2), id in (1.0, 2.5), name in ('bo', 'x'), team in ('red', 'x'), '1' in (id, 2) from people
select case id when 1 then 'a' when 2 then 'b' end, case (select id) when 1 then (select max(id) from sales) else 0 end, nullif(name, 'bo'), nullif(team, 'red'), nullif(id, 1), coalesce(name, 'none'), coalesce(name, team) from people
-- Order and limits
select name from people order by name
select name from people order by name desc
select name from people order by 1 desc nulls last limit 2 offset 1
select id as name from people order by name desc
select id from people order by born nulls first, -id limit all
select id from people order by id using > limit (select 2) offset null
select 'a' order by 1 fetch first row only
select distinct team from people order by team
select distinct rate > 0, 'x' from sales
select count(*) from (select distinct rate from sales) t
select distinct on (person) person, id from sales order by person, price desc
select distinct on (team) id from people order by team, id desc
values (1, 'a'), (2, null) order by 1 desc limit 1
-- Joins
select * from people p join sales s on p.id = s.person
select p.id, s.id from people p left join sales s on p.id = s.person and s.qty > 2
select p.id, s.id from people p right join sales s on p.id = s.person
select p.id, s.id from people p full join sales s on p.id = s.person
select * from people full join sales using (id)
select id, u.id, people.id, sales.id from people right join sales using (id) as u
select * from people natural join (select 1 id, 'Ana' as name, 5 x) t
select j.a, j.qty from (people join sales using (id)) j(a)
select count(*) from people a, people b cross join sales c join nothing d on true
select a.id, b.id, c.id from people a left join (sales b join people c on b.person = c.id) on a.id = b.id
select p.id, s.* from people p, lateral (select id, price from sales where person = p.id order by price desc limit 1) s
select p.id, s.n from people p left join lateral (select count(*) n from sales where person = p.id) s on s.n > 0
select p.id, s.id from people p left join sales s on s.person = p.id and exists (select from people q where q.id = s.id + 1)
select id, tag, n from people, unnest(tags) with ordinality u(tag, n)
select id, g from people left join generate_series(2, id) g on true
select g from generate_series(3, 9, 2) g limit 2
select * from generate_series(5::int8, 1, -2) with ordinality
select generate_series(1, 3) * 2
select id, unnest(tags) from people where id < 4
select * from lower('A'), unnest(array[row(1, 2)]::text[]) x
-- Subqueries
select id, (select sum(price) from sales where person = p.id), exists (select from sales where person = p.id), id in (select person from sales), id not in (select person from sales where person is not null) from people p
select id, id > all (select person from sales where id < 4), id < any (select rate from sales), id = all (select id from nothing), id <> all (select person from sales) from people
select id from people where (id, 2) in (select person, qty from sales)
select id from people p where (id, 2) in (select person, qty from sales where id <= p.id)
select id, (id, 2) not in (select person, qty from sales s where s.id <= p.id + 2) from people p
select id from sales where rate in (select 1.000) or price in (select 10.5::numeric(38,30))
select (select max(id) from sales where id < p.id) m from people p order by 1
select team, (select count(*) from people q where q.team = p.team) from people p group by team
-- Set operations and common tables
select id from people union select person from sales order by 1
select person from sales intersect all select 1 from people
select person from sales except all select id from people
select person from sales except select 1 union all select null
select 'a' union select 'b' union all select name from people
select 1 union select '2' order by 1 desc limit 1
select count(*) from (select rate from sales union select 10.00) t
select rate > 0 from (select rate from sales intersect select 1.000) t
select rate > 0 from (select rate from sales except all select 1.000) t
select rate > 0 from (select rate from sales except select 9.50) t
(select id from people order by id limit 1) union all (select id from sales order by id desc limit 1)
with a as (select id from people), b(x) as (select id + 1 from a) select * from a join b on id = x
with a as (select 1 x) select * from (with a as (select x + 1 x from a) select * from a) t, a
with r as (select random() x) select a.x = b.x from r a, r b
with recursive r(n) as (select 1 union all select n + 1 from r where n < 5) select sum(n) from r
with recursive r(n) as (select 1 union select n % 3 + 1 from r) select * from r
with recursive r(n, x, path) as (select 1, 1.0, array[1] union all select n + 1, x * 1.5, path || n from r where n < 4) select * from r
with recursive a as (select * from b), b as (select 1 x union select 2) select * from a
with recursive r(n) as (select 1 union all select n + 1 from r) select n from r limit 3
-- Combinations
select p.id, x from people p left join (select id, 'k' || 1 x, 5 y from sales where id = 1) s using (id)
select id, (select count(*) from (select person from sales where person <= p.id group by person) t) from people p
select id, (select sum(price) over () from sales where id = p.id), (select id from sales where id > p.id order by rate limit 1) from people p
select id, (with c as (select p.id x) select x + 1 from c union select 0 order by 1 desc limit 1) from people p
select id, (select max(s.id) from sales s group by p.id), (select weight * p.id from sales where id = 1) from people p
select * from people a full join people b using (id, team) full join sales using (id)
select a.id, b.id from sales a join sales b on a.weight * 2 = b.id or a.id / 2 = b.id
select id from (select id, 10 / qty r from sales where qty <> 0) t where r > 1
select id from sales where qty <> 0 and 10 / qty > 1
select id, case when id > 100 then name::int end, coalesce(id, name::int) from people
select x, y from (values (1, 2)) t(x, y), lateral (values (x + y), (x * y)) v
select 1 from people limit 0
select id from nothing union all select null limit 5
select exists (select from nothing), (select id from nothing), null in (select id from nothing), null::int is distinct from null
select coalesce(null, null), case when null then 1 end, nullif(null, 1), null = null, null + 1, null::numeric * 2, greatest(null, null), null::numeric
select * from unnest(array[1, 2, 3], array['a', null], null::date[], '{}'::numeric[])
select * from unnest(array[1.5], array['a', 'b']) with ordinality t(x)
select * from unnest(null::int[], '{}'::text[]) with ordinality t
select id, u.* from people, unnest(tags, array[id]) with ordinality u(tag, n, place)
select n, u.* from kinds left join unnest(ints, spans) u(a, b) on true
