-- Nexmark's auction site. Put this in front of a query: cat tables.sql q5.sql
CREATE TABLE person (
  id BIGINT, name TEXT, email_address TEXT, credit_card TEXT, city TEXT, state TEXT, date_time TIMESTAMP, extra TEXT
) WITH (connector = 'file', path = 'person.jsonl', time = 'date_time', grace = '4s');

CREATE TABLE auction (
  id BIGINT, item_name TEXT, description TEXT, initial_bid BIGINT, reserve BIGINT, date_time TIMESTAMP,
  expires TIMESTAMP, seller BIGINT, category BIGINT, extra TEXT
) WITH (connector = 'file', path = 'auction.jsonl', time = 'date_time', grace = '4s');

CREATE TABLE bid (
  auction BIGINT, bidder BIGINT, price BIGINT, channel TEXT, url TEXT, date_time TIMESTAMP, extra TEXT
) WITH (connector = 'file', path = 'bid.jsonl', time = 'date_time', grace = '4s');

CREATE TABLE side_input (key BIGINT PRIMARY KEY, value TEXT) WITH (connector = 'file', path = 'side_input.jsonl');
