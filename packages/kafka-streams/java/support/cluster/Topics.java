package pipeline.support.cluster;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pipeline.support.values.JsonText;

/** What the application asks of the cluster, besides records. */
public final class Topics {
  /** The topic through which a runner asks its instances, without the application's id. */
  public static final String INSPECTION = "inspection";

  /** Of a topic to create. A null takes the broker's default. */
  public record Shape(Integer partitions, Integer replicationFactor) {}

  /** What a topic takes. A record that the broker refuses would stop the instance, and again after each restart. */
  public record Rules(int maxBytes, boolean needsKey, long maxBehindMs, long maxAheadMs) {
    public static final Rules NONE = new Rules(Integer.MAX_VALUE, false, Long.MAX_VALUE, Long.MAX_VALUE);

    /** Kafka 4's defaults stand in for the settings that aren't given. */
    public static Rules of(Map<String, String> config) {
      return new Rules(
          Integer.parseInt(config.getOrDefault("max.message.bytes", "1048588")),
          config.getOrDefault("cleanup.policy", "").contains("compact"),
          skew(config, "before", Long.MAX_VALUE),
          skew(config, "after", 3_600_000));
    }

    /** Kafka 3.6 to 3.9 has all three settings, and goes by the older one for a side that is left unlimited. */
    private static long skew(Map<String, String> config, String side, long otherwise) {
      if ("LogAppendTime".equals(config.get("message.timestamp.type"))) return Long.MAX_VALUE;
      String own = config.get("message.timestamp." + side + ".max.ms");
      String older = config.get("message.timestamp.difference.max.ms");
      if (older != null && (own == null || Long.parseLong(own) == Long.MAX_VALUE)) return Long.parseLong(older);
      return own == null ? otherwise : Long.parseLong(own);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Topics.class);

  private final Admin admin;
  private final String group;

  public Topics(Admin admin, String group) {
    this.admin = admin;
    this.group = group;
  }

  /** Throws an IllegalArgumentException if there is no such topic. */
  public List<TopicPartition> partitions(String topic) {
    try {
      int count = await(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic).partitions().size();
      return IntStream.range(0, count).mapToObj(partition -> new TopicPartition(topic, partition)).toList();
    } catch (UnknownTopicOrPartitionException e) {
      throw new IllegalArgumentException("There is no topic " + JsonText.of(topic) + ".", e);
    }
  }

  /** What tells each topic from an earlier one of its name. Throws an IllegalArgumentException if one is missing. */
  Map<String, Uuid> ids(Collection<String> topics, int timeoutMs) {
    Map<String, Uuid> ids = new HashMap<>();
    admin.describeTopics(topics, new DescribeTopicsOptions().timeoutMs(timeoutMs)).topicNameValues().forEach((topic, found) -> {
      try {
        ids.put(topic, Objects.requireNonNullElse(await(found).topicId(), Uuid.ZERO_UUID));
      } catch (UnknownTopicOrPartitionException e) {
        throw new IllegalArgumentException("There is no topic " + JsonText.of(topic) + ".", e);
      }
    });
    return ids;
  }

  public Uuid idOf(String topic) {
    return ids(List.of(topic), 15_000).get(topic);
  }

  /** Creates an empty topic of the application's own, which outlasts its offsets. */
  void mark(String name) {
    try {
      create(fullName(name), new Shape(1, null), Map.of());
    } catch (AuthorizationException | PolicyViolationException e) {
      LOG.warn("Without the topic {}, expired offsets may go unnoticed: {}", fullName(name), e.getMessage());
    }
  }

  /** Creates a missing topic if there is a shape for it. Throws an IllegalArgumentException if it can't be used. */
  public Rules prepare(String topic, Shape shape) {
    try {
      try {
        partitions(topic);
      } catch (IllegalArgumentException missing) {
        if (shape == null) throw missing;
        create(topic, shape, Map.of());
      }
    } catch (InvalidTopicException | TopicAuthorizationException | PolicyViolationException e) {
      throw new IllegalArgumentException("The topic " + JsonText.of(topic) + " can't be used: " + e.getMessage(), e);
    }
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Map<String, String> config = new HashMap<>();
    try {
      await(admin.describeConfigs(List.of(resource)).all()).get(resource).entries()
          .forEach(entry -> config.put(entry.name(), entry.value()));
    } catch (AuthorizationException | UnknownTopicOrPartitionException notToBeHad) {
      // Kafka 4's defaults stand in.
    }
    return Rules.of(config);
  }

  public boolean exists(String topic) {
    return await(admin.listTopics().names()).contains(topic);
  }

  /** Leaves the topic as it is if the cluster forbids the change. */
  public void tryToConfigure(String topic, Map<String, String> config) {
    List<AlterConfigOp> changes = config.entrySet().stream()
        .map(entry -> new AlterConfigOp(new ConfigEntry(entry.getKey(), entry.getValue()), AlterConfigOp.OpType.SET))
        .toList();
    try {
      await(admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), changes)).all());
    } catch (ApiException e) {
      LOG.warn("The topic {} keeps the settings that it has: {}", topic, e.getMessage());
    }
  }

  public void create(String topic, Shape shape, Map<String, String> config) {
    var replicas = Optional.ofNullable(shape.replicationFactor).map(Integer::shortValue);
    try {
      await(admin.createTopics(List.of(new NewTopic(topic, Optional.ofNullable(shape.partitions), replicas).configs(config))).all());
    } catch (TopicExistsException e) {
      // Another instance was faster.
    }
  }

  /**
   * Deletes the internal topics that a reset or a removed node has left behind, so that a node which is added
   * again finds no old state. They belong to an application whose id is {@code family} and a number.
   */
  public void deleteLeftovers(String family, Collection<String> inUse) {
    String internal = Pattern.quote(family) + "\\d+-(.+-changelog|.+-repartition|telemetry|clocks|inspection)";
    List<String> leftovers =
        await(admin.listTopics().names()).stream().filter(topic -> topic.matches(internal) && !inUse.contains(topic)).toList();
    try {
      await(admin.deleteTopics(leftovers).all());
    } catch (AuthorizationException | TopicDeletionDisabledException | UnknownTopicOrPartitionException e) {
      // They must stay, or another instance was faster.
    }
  }

  /** Commits the starting offsets of a topic that the application has never read. Null starts at the earliest. */
  void startAt(String topic, OffsetSpec start) {
    List<TopicPartition> partitions = partitions(topic);
    if (partitions.stream().anyMatch(committed()::containsKey)) return;
    Map<TopicPartition, Long> ends = offsets(partitions, OffsetSpec.latest());
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    offsets(partitions, start == null ? OffsetSpec.earliest() : start).forEach((partition, offset) ->
        offsets.put(partition, new OffsetAndMetadata(offset < 0 ? ends.get(partition) : offset)));
    try {
      await(admin.alterConsumerGroupOffsets(group, offsets).all());
    } catch (UnknownMemberIdException othersAreRunning) {
      // Kafka Streams takes the earliest by itself.
      if (start != null && partitions.stream().noneMatch(committed()::containsKey)) {
        throw new IllegalArgumentException("Stop all instances before the first start that reads " + topic + ".");
      }
    }
  }

  public String fullName(String internal) {
    return group + "-" + internal;
  }

  /** The application's own topics, without its id in front. */
  public List<String> internal() {
    return await(admin.listTopics().names()).stream()
        .filter(topic -> topic.startsWith(group + "-"))
        .map(topic -> topic.substring(group.length() + 1))
        .toList();
  }

  /** See {@link Pauses}. */
  public long holdSignal() {
    return committedBy(group + "-hold").values().stream().mapToLong(signal -> signal).sum();
  }

  public Map<TopicPartition, Long> committed() {
    return committedBy(group);
  }

  private Map<TopicPartition, Long> committedBy(String groupId) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(admin.listConsumerGroupOffsets(groupId).partitionsToOffsetAndMetadata()).forEach((partition, at) -> {
      if (at != null) offsets.put(partition, at.offset());
    });
    return offsets;
  }

  public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    for (TopicPartition partition : partitions) request.put(partition, which);
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(admin.listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED)).all())
        .forEach((partition, found) -> offsets.put(partition, found.offset()));
    return offsets;
  }

  private static <T> T await(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
    }
  }
}
