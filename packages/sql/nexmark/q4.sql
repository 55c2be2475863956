-- Average price for a category: the mean of the winning bids.
WITH winning AS (
  SELECT a.category, max(b.price) AS final
  FROM auction a, bid b
  WHERE a.id = b.auction AND b.date_time BETWEEN a.date_time AND a.expires
  GROUP BY a.id, a.category
)
SELECT category, avg(final) AS average FROM winning GROUP BY category;
