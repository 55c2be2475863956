-- Average selling price by seller: the mean of each seller's last ten auctions.
WITH sold AS (
  SELECT a.id, a.seller, a.expires, max(b.price) AS final
  FROM auction a, bid b
  WHERE a.id = b.auction AND b.date_time BETWEEN a.date_time AND a.expires
  GROUP BY a.id, a.seller, a.expires
), recent AS (
  SELECT seller, final, row_number() OVER (PARTITION BY seller ORDER BY expires DESC, id) AS age FROM sold
)
SELECT seller, avg(final) AS average FROM recent WHERE age <= 10 GROUP BY seller;
