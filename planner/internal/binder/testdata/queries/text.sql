select 'it''s', E'back\\slash', '', null, '$1 $2', 'a' || 1, 1.50 || 'b', 'x' || true, 'a' || null, 'a' < 'B', '20' > 3
select name, team, name || team, length(name), length(team), octet_length(name), octet_length(team), team = 'red', team = 'red  '::text, team like 'red', team = name from people
select name::char(2), name::char(6), name::varchar(2), team::text, team::varchar, name::name, id::char(3), active::text, born::text, tags::text from people
select lower('AbC'), upper('straße'), initcap('one two-three o''x'), reverse('abé'), left('héllo', 2), left('hello', -2), right('hello', 2), right('hello', -2)
select substr('hello', 2), substr('hello', -1), substr('hello', 0, 3), substr('hello', -5, 3), substring('hello' from 2 for 2), substr('hello', 9, 1), substr('hello', null, 1), substring('hello' for 2)
select trim('  a '), ltrim('xxay', 'x'), rtrim('ayy', 'y'), trim(both 'ab' from 'abcba'), trim(E'\ta'), lpad('a', 4, 'xy'), rpad('a', 3), lpad('hello', 2), lpad('a', 3, ''), rpad('a', -1), repeat('ab', 2), repeat('a', -1)
select strpos('héllo', 'l'), strpos('a', ''), position('z' in 'abc'), replace('aXbX', 'X', '--'), replace('a', '', 'b'), translate('abc', 'ab', 'x'), starts_with('abc', 'ab'), ascii('é'), ascii(''), chr(233)
select split_part('a:b:c', ':', 2), split_part('a:b:c', ':', -1), split_part('a:b', ':', 5), split_part('ab', '', 1), split_part('ab', '', 2), split_part(null, ':', 1)
select concat(id, name, team, active, null, born), concat_ws('-', id, name, null, active), concat_ws(null, 1) from people
select name like 'A%', name not like '_o', name ilike 'a%', name not ilike '%O', name like 'Zo_', name like name from people
select 'x_y' like 'x\_y', 'xzy' like 'x\_y', '5%' like '5!%' escape '!', 'a\b' like 'a\b' escape '', 'a\b' like 'a\\b', E'a\nb' like 'a_b'
select name ~ 'o', name ~* '^a', name !~ 'a$', name !~* 'Z', E'a\nb' ~ 'a.b', 'a1' ~ '^\w\d$', 'a b' ~ '\yb', 'xyz' operator(pg_catalog.~) 'y' from people
select 'xyz' similar to 'x%', 'xyz' similar to 'x', 'xyz' not similar to '(x|a)_z', 'a.c' similar to 'a.c', 'abc' similar to 'a.c', 'b' similar to '[a-c]+'
select regexp_replace('hello', '(l+)', '<\1>'), regexp_replace('aAa', 'a', '\&\\', 'gi'), regexp_replace('ab', 'a|ab', 'x'), substring('foobar' from 'o.a'), substring('foobar' from 'f(o+)'), substring('a' from 'z')
select md5('abc'), md5(b), encode(b, 'hex'), encode(b, 'base64'), length(b), b || b, b::text, sha256(b), decode('00Ff', 'hex'), decode('YWJj', 'base64') from kinds
select encode(repeat('a', n)::bytea, 'base64') from generate_series(55, 59) n
select u, u::text, u > '7fffffff-0000-4000-8000-000000000001', u::text::uuid from kinds order by 1
select length(gen_random_uuid()::text), gen_random_uuid() = gen_random_uuid(), pg_sleep(0.001)::text, current_schema(), current_schema
select name from people order by name collate "C" desc
-- JSON
select j->'b', j->'a', j->'a'->1, j->'a'->>1, j->'a'->>2, j->'a'->-1, j->>'b', j->'none', j->0, json_typeof(j), j::jsonb, jb->'k', jb->>'s', (jb->'k')::numeric, jb::json, jb::text from kinds
select '{"k":"v"}'::json ->> 'k' = 'v' and true, false or '{"k":"v"}'::jsonb ->> 'k' = 'v', json_array_length('[1,[2,3]]'), jsonb_typeof('1')
select count(distinct jb), count(*) filter (where jb = '{"s":"1.0","k":1}') from kinds
-- Arrays and rows
select '{3,4}'::int[], array[3,4]::text, array[1,2.5], array['a',null], array[]::int[], array['1','2']::int[], array[1] || null::int[], array[1] || 2, 0 || array[1], array[1] || '{2}', null::int[] || null::int[]
select tags, tags[1], tags[0], tags[-1], tags[9], tags[1:1], tags[2:], tags[3:1], array_length(tags, 1), array_length(tags, 2), cardinality(tags), array_lower(tags, 1), array_to_string(tags, '+'), array_append(tags, name::text) from people
select ints, ints::text[], ints::numeric[], spans, spans::text, 3 = any(ints), 2 = any(ints), 0 < all(ints), 2 <> all(ints), ints = '{1,NULL,3}', ints < array[2], array[n, null] from kinds
select id = any('{1,3}'), id <> all(array[1,2]), id = any('{}'::int[]), id = any(null::int[]), name like any(array['A%','b%']), id = any(array[1.0, 2.5]), (select 1) = any(array[id]) from people
select array[x, 'NULL', '', 'q"\', 'a,b']::text, row(x, null, '', 'q"\', true)::text, string_to_array(x, ' '), string_to_array('', ','), string_to_array(x, null), string_to_array(x, '') from (values ('a b')) t(x)
select row(1, 'a'), (1, null) is null, (null, null) is null, (1, null) is not null, (row(1, 2.5)).f2, row(p.*), (p).name, p is null, p::text from people p
select (id, name) = (1, 'Ana'), (id, name) <> (1, 'x'), (id, born) < (2, '2001-01-01'), (id, name) >= (4, 'a'), (id, name) is distinct from (4, null), (id, name) in ((1, 'Ana'), (4, 'z')) from people
select (t.r).* from (select row(id, name) r from people) t
select array[price, 1] = array[10.5, 1.0], array[rate] = array[1.000] from sales
select right('hello', n), left('hello', n) from (values (-2147483648), (-2147483647), (2147483647)) t(n) order by n
