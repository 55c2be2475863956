-- Highest bid: the bids with the highest price of each ten seconds.
WITH highest AS (
  SELECT max(price) AS price, window_start, window_end
  FROM TUMBLE(bid, date_time, INTERVAL '10 seconds')
  GROUP BY window_start, window_end
)
SELECT b.auction, b.price, b.bidder, b.date_time, b.extra
FROM bid b JOIN highest h ON b.price = h.price
WHERE b.date_time >= h.window_start AND b.date_time < h.window_end;
