-- Last bid: each bidder's latest bid on each auction.
SELECT auction, bidder, price, channel, url, date_time, extra
FROM (SELECT *, row_number() OVER (PARTITION BY bidder, auction ORDER BY date_time DESC) AS age FROM bid) latest
WHERE age <= 1;
