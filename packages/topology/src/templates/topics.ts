import { placed, template } from "./template.ts";

const feed = template({
  id: "feed-topic",
  title: "Feed a topic",
  summary: "Writes made-up orders to the topic orders, to try Kafka without data of your own.",
  needs: "a Kafka connection",
  nodes: [
    placed([0, 0], "source", "orders", { connector: "generator", stream: "orders", rate: 100 }),
    placed([1, 0], "sink", "topic", {
      connector: "kafka",
      topic: "orders",
      createTopic: true,
      partitions: 4,
    }),
  ],
});

const replicator = template({
  id: "topic-replicator",
  title: "Topic replicator",
  summary: "Splits the topic orders into a smaller topic per category, with every byte unchanged.",
  needs: "a Kafka connection with the topic orders",
  nodes: [
    placed([0, 0], "source", "orders", { connector: "kafka", topic: "orders" }),
    placed([1, 0], "sink", "byCategory", {
      connector: "kafka",
      topicFrom: '"orders-" + (category ?? "other")',
      createTopic: true,
    }),
  ],
});

export const topicTemplates = [feed, replicator];
