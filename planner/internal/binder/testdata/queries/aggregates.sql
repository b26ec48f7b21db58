select count(*), count(qty), sum(qty), sum(person), sum(id), sum(price), sum(rate), sum(weight), avg(qty), avg(id), avg(price), avg(rate), avg(weight), min(price), max(at) from sales
select count(*), sum(id), sum(amount), avg(amount), sum(amount/3), max(amount), array_agg(id), string_agg('a', ','), bool_and(true), sum(coalesce(amount, 0)) from nothing
select sum(x)/count(*), pg_typeof(sum(x)), avg(y), pg_typeof(avg(y)) from (values (3, 1.20), (4, 2.35)) t(x, y)
select sum(v), avg(v), sum(v) filter (where n > 1), sum(wide), sum(tiny), avg(frac), sum(frac) from edges join kinds using (n)
select person, sum(price/3), avg(price/7), sum(case when qty > 2 then price else 0 end), avg(coalesce(price, 1)), sum(coalesce(price, 0)), sum(case when qty > 2 then 1.5 when qty < 0 then 2 end) from sales group by person
select sum(distinct person), avg(distinct person), count(distinct person), array_agg(distinct person), sum(distinct rate) > 0, string_agg(distinct person::text, ',' order by person::text desc), sum(distinct person) filter (where id > 1) from sales
select sum(100/qty) filter (where qty <> 0), array_agg(id order by rate desc, id), array_agg(price order by id) filter (where id > 3), string_agg(id::text, qty::text order by id), string_agg(id::text, null order by id) from sales
select min(name), max(team), bool_and(active), bool_or(active), every(id > 0), bit_or(id), max(tags), min(born), count(p), count(p.*), any_value(1) from people p
select person + 1, count(*) from sales group by person + 1 having count(*) > 0 order by count(*) desc, 1
select person as p, (person + 1) * 2, max(id) from sales group by p
select coalesce(price, 0), count(*) from sales group by 1 having coalesce(price, 0) > 0
select lower(name || 'x') between 'a' and 'c' from people group by lower(name || 'x') between 'a' and 'c'
select p.id, p.name, count(s.id) from people p left join sales s on s.person = p.id group by p.id
select 1 from people having true
select 'a', count(*) from nothing group by 1
select count(*) from people group by ()
select count(*) from people group by (team, active), team
select sum(1), count(*) where false
select person from sales group by person having sum(price) > (select avg(price) from sales) or max(id) between 4 and (select 4)
select id, (select sum(s.qty + p.id) from sales s) from people p
-- Windows
select id, row_number() over (order by id desc), rank() over (order by rate), dense_rank() over (order by person), percent_rank() over (order by id), cume_dist() over (order by person), ntile(2) over (order by id) from sales
select id, sum(price) over w, avg(qty) over w, sum(rate) over w, min(rate) over (order by id desc) > 0, count(*) over (partition by rate), array_agg(id) over w, sum(coalesce(price, 0)) over w from sales window w as (order by id)
select id, lag(price) over w, lead(qty, 2) over w, lag(price, 1, 0) over w, lag(id, -1) over w, first_value(id) over w, last_value(id) over w, nth_value(id, 2) over w from sales window w as (order by id)
select id, sum(id) over (order by id rows between 1 preceding and 1 following exclude current row), sum(id) over (order by person groups 1 preceding), sum(id) over (order by qty range between 2 preceding and current row), count(*) over (order by price range 10.5 preceding), count(*) over (order by at range interval '60 days' preceding) from sales
select person, sum(sum(price)) over (w order by person), count(*) filter (where person > 1) over (), rank() over (order by max(id)) from sales group by person window w as ()
select distinct count(*) over (partition by team) from people order by 1
select id from sales order by row_number() over (order by id desc)
select sum(x), avg(x) from (values (999999999999999999), (-0.5), (-99999999999999999.000000000000000001000000000000000009), (1e30), (null), (0.1234567890123456789)) t(x)
