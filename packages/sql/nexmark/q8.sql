-- Monitor new users: who joined and opened an auction in the same ten seconds?
WITH joined AS (
  SELECT id, name, window_start FROM TUMBLE(person, date_time, INTERVAL '10 seconds')
  GROUP BY id, name, window_start
), selling AS (
  SELECT seller, window_start FROM TUMBLE(auction, date_time, INTERVAL '10 seconds')
  GROUP BY seller, window_start
)
SELECT j.id, j.name, j.window_start
FROM joined j JOIN selling s ON j.id = s.seller AND j.window_start = s.window_start;
