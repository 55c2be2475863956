-- Processing time windows: each bidder's bids in ten seconds of the wall clock. This one is refused.
CREATE TABLE arriving_bid (bidder BIGINT, arrived AS PROCTIME()) WITH (connector = 'file', path = 'bid.jsonl');

SELECT bidder, count(*) AS bids, window_start, window_end
FROM TUMBLE(arriving_bid, arrived, INTERVAL '10 seconds')
GROUP BY bidder, window_start, window_end;
