import type { Plan } from "@casement/topology";
import { streamsVersion } from "../java/libraries.ts";
import { kafkaName } from "../java/names.ts";
import { endpointsOf } from "../writer/endpoints.ts";
import { jarPath } from "./pom.ts";
import { topicsOf, usesRegistry } from "./properties.ts";
import { operatingSections } from "./readme-operating.ts";
import type { ProjectSignIn } from "./sign-in.ts";

function markdownText(text: string): string {
  return text.replace(/[\s\p{C}]+/gu, " ").replace(/[\\`*_[\]<>&|!#]/g, "\\$&");
}

function httpSection(plan: Plan): string {
  const rows = endpointsOf(plan).map(({ node, http, urlSetting, urlVariable, headersVariable }) => {
    const url = http.url === null ? `Set \`${urlVariable}\`` : `\`${urlSetting}\`, or \`${urlVariable}\``;
    const held = http.connection === null ? "" : `, as in the connection ${markdownText(http.connection)}`;
    return `| ${markdownText(node.label)} | ${url} | \`${headersVariable}\`${held} |\n`;
  });
  if (rows.length === 0) return "";
  return `## HTTP sinks

| Sink | URL | Headers |
| --- | --- | --- |
${rows.join("")}
Headers are lines such as \`Authorization: Bearer TOKEN\`. Keep them, and a URL with a token, out of the project's files.

Each record is posted at least once, and in order per key. A repeat has the same \`Idempotency-Key\`. While the endpoint
fails, records wait in the sink's store. The project's test posts nothing.

`;
}

export function readmeOf(plan: Plan, signIn: ProjectSignIn | undefined): string {
  const topics = topicsOf(plan).map(({ node, topic }) => {
    const role = node.type === "source" ? "Read by" : "Written by";
    return `| \`pipeline.topic.${kafkaName(node.id)}\` | ${markdownText(topic)} | ${role} ${markdownText(node.label)} |\n`;
  });
  const registry = usesRegistry(plan)
    ? "| `pipeline.registry.url` | | The schema registry. Sign in with `pipeline.registry.username` and `.password` |\n"
    : "";
  return `# ${markdownText(plan.name)}

An application on Apache Kafka Streams ${streamsVersion}. It needs Java 17 and Maven.

\`\`\`sh
mvn package
STREAMS_BOOTSTRAP_SERVERS=localhost:9092 java -jar ${jarPath}
\`\`\`

To scale out, run the same jar again, anywhere. Instances share the partitions, and take over from one that fails.
Two on one machine need a \`STREAMS_STATE_DIR\` each. Read the output with \`isolation.level=read_committed\`.

Besides changelogs and repartition topics, it creates the compacted topic \`<application.id>-clocks\`. Its tasks tell each
other there how far they have got, so that windows close on a quiet partition.

## Settings

\`src/main/resources/application.properties\` holds the defaults. Properties files named on the command line override
it, and the environment overrides those: \`STREAMS_NUM_STREAM_THREADS=4\` sets \`num.stream.threads\`. Besides Kafka's
own settings there are these:

| Setting | Default | Meaning |
| --- | --- | --- |
${topics.join("")}${registry}| \`pipeline.stores\` | rocksdb | \`memory\` keeps state on the heap. It has a changelog either way |
| \`pipeline.name.NODE\` | NODE | The name of that node's store and internal topics. Set it to the old name after a rename |
| \`pipeline.allow.loss\` | false | \`true\` discards state that this version can't take up |
| \`pipeline.new.topics\` | | Source topics to read as new, with commas between. Without it, a topic whose offsets Kafka has lost stops the start |
| \`pipeline.letters.mb\` | ${plan.deploy.deadLettersMb} | How much of the dropped records is kept, as JSON in a topic. 0 keeps none |
| \`pipeline.letters.topic\` | the application id and \`-letters\` | That topic |
| \`pipeline.telemetry.topic\` | | A topic that gets counts, clocks and sampled windows as JSON |
| \`pipeline.health.port\` | | The port of the [health checks](#health-checks). They are off without it |
| \`pipeline.health.host\` | 0.0.0.0 | The address that they listen on |
| \`pipeline.extra.ca.file\` | | A PEM file of authorities to trust besides Java's own. It doesn't count for brokers that have an \`ssl.truststore\` |

${httpSection(plan)}${operatingSections(plan, signIn)}
## The code

| Path | Content |
| --- | --- |
| \`src/main/java/pipeline/Pipeline.java\` | The topology, node by node |
| \`src/main/java/pipeline/support/\` | What it calls, with a package for each concern. \`operators\` has the nodes |
| \`src/test/\` | A \`TopologyTestDriver\` test, with sample records and their expected results |
| \`Dockerfile\`, \`kubernetes.yaml\` | The image, and a StatefulSet that runs it |
| \`topology.json\` | The drawing, which Casement can import. The build doesn't read it |

## Changes and state

A new version takes up the state of the last. Windows keep theirs when grace, emit or aggregates change. An aggregate's
state goes by the id in its \`storedAs\`: give it a new one when you change what it works out, and it is null in the windows
that are open.

The text after the name in \`new WindowNode(...)\` and in other nodes with state is a fingerprint. Change it when you change that node's sizes
or keys. The application then stops rather than lose that node's state, until you set \`pipeline.allow.loss\`.
`;
}
