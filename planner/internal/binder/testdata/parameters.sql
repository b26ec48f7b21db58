-- A statement, then the text of each parameter after " <- ".
select $1 <- it's
select $1 + 1, $2 || 'x', $3::numeric / 3, $4::varchar(2) <- 4 <- a <- 1.0 <- abc
select id from people where name = $1 or team = $2 or born < $3 <- Ana <- blue <- 1970-01-01
select price * $1, coalesce(price, $2) from sales where qty between $3 and $4 <- 1.125 <- 0 <- -7 <- 2
select id from sales where id = any($1) or rate in ($2, $3) <- {3,4} <- 9.50 <- NaN
select id from people order by id limit $1 offset $2 <- 2 <- 1
select date_trunc($1, at), round(price, $2), at + $3 from sales where at > $4 <- month <- 1 <- 1 day <- 2024-01-01
select id from people where $1::int is null or id = $1 <- 2
select id from people where (id, name) = ($1, $2) and $3 <- 1 <- Ana <- true
select $1 union all select 1 <- 5
select * from (values ($1, 1), (2.5, $2)) t <- 1.25 <- 3
select id, sum(id) over (order by id rows $1 preceding) from people <- 1
select id + $1 from people group by id + $1 <- 1
select name like $1, lower($2), array[$3, 1] from people <- A% <- X <- 2
select $2::int
select $1 is null
select $1 + $2
select * from unnest($1::int[], $2::text[]) t(id, name) <- {1,2,3} <- {a,NULL}
