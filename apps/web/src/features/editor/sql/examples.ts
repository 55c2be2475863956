export interface Example {
  title: string;
  sql: string;
}

const orders = `CREATE TABLE orders (
  customer TEXT, category TEXT, amount NUMERIC, time TIMESTAMP
) WITH (connector = 'generator', stream = 'orders', time = 'time', grace = '1s');`;

/** All of them run as they are, on generated or bundled data. */
export const examples: [Example, ...Example[]] = [
  {
    title: "A join, a window and a top-N",
    sql: `-- The three customers who spend most in each 10 seconds, with their regions.
${orders}

CREATE TABLE customers (customer TEXT PRIMARY KEY, region TEXT)
WITH (connector = 'generator', stream = 'customers', rate = 500);

CREATE VIEW spending AS
SELECT window_start, customer, sum(amount) AS spent
FROM TUMBLE(orders, time, INTERVAL '10 seconds')
GROUP BY window_start, customer;

CREATE VIEW ranked AS
SELECT *, row_number() OVER (PARTITION BY window_start ORDER BY spent DESC) AS place
FROM spending;

SELECT r.window_start, r.place, r.customer, c.region, r.spent
FROM ranked r
JOIN customers c ON c.customer = r.customer
WHERE r.place <= 3;
`,
  },
  {
    title: "Totals that keep changing",
    sql: `${orders}

SELECT category, count(*) AS orders, sum(amount) AS revenue
FROM orders
WHERE amount >= 10
GROUP BY category;
`,
  },
  {
    title: "JSON in a file",
    sql: `-- The ten strongest earthquakes of a week.
CREATE TABLE quakes (id TEXT, properties JSON)
WITH (connector = 'file', path = 'examples/earthquakes.jsonl');

SELECT properties->>'place' AS place, (properties->>'mag')::numeric AS magnitude
FROM quakes
WHERE properties->>'mag' IS NOT NULL
ORDER BY magnitude DESC
LIMIT 10;
`,
  },
];
