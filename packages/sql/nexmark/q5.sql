-- Hot items: the auctions with the most bids in the last ten seconds, every two seconds.
WITH counts AS (
  SELECT auction, window_start, count(*) AS num
  FROM HOP(bid, date_time, INTERVAL '2 seconds', INTERVAL '10 seconds')
  GROUP BY auction, window_start
), highest AS (
  SELECT window_start, max(num) AS num FROM counts GROUP BY window_start
)
SELECT c.auction, c.num
FROM counts c JOIN highest h ON c.window_start = h.window_start AND c.num >= h.num;
