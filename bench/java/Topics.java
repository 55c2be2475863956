import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Fills the input topics and reads the results with Kafka's own client, so that neither engine judges itself. */
public final class Topics {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static void main(String[] args) throws IOException {
    if (args[0].equals("load")) load(args[1], args[2], Path.of(args[3]));
    else digest(args[1], args[0].equals("rows"), List.of(args).subList(2, args.length));
  }

  private static void load(String brokers, String topic, Path lines) throws IOException {
    Map<String, Object> settings = Map.of("bootstrap.servers", brokers, "batch.size", 262_144, "linger.ms", 100);
    try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        BufferedReader reader = Files.newBufferedReader(lines)) {
      for (String line; (line = reader.readLine()) != null; ) {
        JsonNode value = JSON.readTree(line);
        producer.send(new ProducerRecord<>(topic, null, value.get("time").asLong(), value.get("auction").asText(), line));
      }
    }
  }

  /** Prints the number of committed records, or of a table's rows, and a hash of them that doesn't depend on their order. */
  private static void digest(String brokers, boolean isTable, List<String> topics) throws IOException {
    Map<String, Object> settings = Map.of(
        "bootstrap.servers", brokers, "isolation.level", "read_committed", "max.poll.records", 10_000);
    try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
      List<TopicPartition> partitions = new ArrayList<>();
      for (String topic : topics) {
        consumer.partitionsFor(topic).forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
      }
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      long count = 0;
      long sum = 0;
      Map<String, Long> rows = new HashMap<>();
      while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMillis(200))) {
          long place = mix(topics.indexOf(record.topic()), record.partition());
          long own = mix(mix(place, record.key().hashCode()), mix(isTable ? 0 : record.timestamp(), hash(record.value())));
          Long replaced = isTable ? rows.put(record.key(), own) : null;
          sum += replaced == null ? own : own - replaced;
          if (replaced == null) count++;
        }
      }
      System.out.println("digest " + count + " " + Long.toHexString(sum));
    }
  }

  private static long hash(byte[] json) throws IOException {
    try (JsonParser parser = JSON.createParser(json)) {
      return hash(parser, parser.nextToken());
    }
  }

  /** Neither the order of fields nor the spelling of a number counts. */
  private static long hash(JsonParser parser, JsonToken token) throws IOException {
    if (token.isNumeric()) return Double.doubleToLongBits(parser.getDoubleValue());
    if (token != JsonToken.START_OBJECT) return parser.getText().hashCode();
    long sum = 0;
    for (String field; (field = parser.nextFieldName()) != null; ) sum += mix(field.hashCode(), hash(parser, parser.nextToken()));
    return sum;
  }

  private static long mix(long one, long other) {
    long mixed = (one + 1) * 0x9e3779b97f4a7c15L + other;
    mixed = (mixed ^ (mixed >>> 32)) * 0xd6e8feb86659fd93L;
    return mixed ^ (mixed >>> 29);
  }
}
