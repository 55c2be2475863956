-- Winning bids: each auction with its highest bid, and of equal ones the earliest.
SELECT id, item_name, initial_bid, reserve, date_time, expires, seller, category, bidder, price, bid_time
FROM (
  SELECT a.*, b.bidder, b.price, b.date_time AS bid_time,
         row_number() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.date_time) AS place
  FROM auction a, bid b
  WHERE a.id = b.auction AND b.date_time BETWEEN a.date_time AND a.expires
) ranked
WHERE place <= 1;
