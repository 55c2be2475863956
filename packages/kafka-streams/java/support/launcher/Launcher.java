package pipeline.support.launcher;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import pipeline.support.cluster.Clients;
import pipeline.support.cluster.InputGuard;
import pipeline.support.cluster.Settings;
import pipeline.support.cluster.Topics;
import pipeline.support.operators.sink.Sink;
import pipeline.support.operators.source.Source;
import pipeline.support.runtime.App;
import pipeline.support.runtime.DeadLetters;
import pipeline.support.runtime.Task;
import pipeline.support.tls.ExtraAuthorities;

/** Runs one instance until it is stopped. Exits with 2 for a fault in its settings or topics, and 1 for any other. */
public final class Launcher {
  private static final Logger LOG = LoggerFactory.getLogger(Launcher.class);

  private Launcher() {}

  /** @param files properties files, which override the jar's own */
  public static void run(String[] files, Function<App, Topology> build) throws IOException, InterruptedException {
    // On two cores or fewer, Java has no common pool, and its HTTP client would start a thread for each reply.
    if (Runtime.getRuntime().availableProcessors() <= 2) {
      System.getProperties().putIfAbsent("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
    }
    Settings settings = Settings.load(files);
    StreamsConfig config;
    App app;
    Topology topology;
    Progress progress;
    InputGuard guard;
    Health health;
    try {
      ExtraAuthorities.trust(settings);
      health = Health.serve(settings);
      app = new App(settings, connect(settings));
      topology = build.apply(app);
      config = configOf(app);
      progress = new Progress(app, topology, settings.get("application.id", null));
      guard = new InputGuard(app.topics, sourceTopics(app));
      prepareTopics(app, progress);
    } catch (IllegalArgumentException | KafkaException e) {
      // A client that can't be made says why only in its innermost cause.
      Throwable cause = e instanceof KafkaException ? rootCause(e) : e;
      LOG.error("Can't start: {}", cause.getMessage());
      System.exit(e instanceof RetriableException || isTokenEndpointAway(cause, settings) ? 1 : 2);
      return;
    } catch (IllegalStateException | UncheckedIOException registryIsAway) {
      LOG.error("Can't start yet: {}", registryIsAway.getMessage());
      System.exit(1);
      return;
    }

    Clients clients = new Clients(guard);
    KafkaStreams streams = new KafkaStreams(topology, config, clients);
    Telemetry telemetry = app.observed() ? new Telemetry(app, streams, progress, clients) : null;
    ScheduledExecutorService timers = Executors.newScheduledThreadPool(4);
    CountDownLatch failed = new CountDownLatch(1);
    AtomicInteger status = new AtomicInteger(1);
    health.watch(streams);
    streams.setGlobalStateRestoreListener(progress);
    streams.setUncaughtExceptionHandler(error -> {
      Throwable cause = rootCause(error);
      // A topic that is made anew may first show as some other failure.
      guard.checkTopics();
      if (guard.fault() == null) LOG.error("Stopping after a failure: {}", cause.toString());
      else LOG.error("{}", guard.fault());
      // A store has one partition for each of its input's, and no restart makes the two agree again.
      if (guard.fault() != null || String.valueOf(cause.getMessage()).contains("has invalid partitions")) status.set(2);
      return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
    });
    streams.setStateListener((state, earlier) -> {
      if (state == KafkaStreams.State.ERROR) failed.countDown();
    });
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      // Leaving the group hands this instance's tasks over at once, and not after the session timeout.
      var leave = CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP);
      streams.close(leave.withTimeout(Duration.ofSeconds(30)));
      timers.shutdown();
      app.board.close();
      if (telemetry != null) telemetry.close();
    }));

    Pauses pauses = new Pauses(streams, app.topics);
    pauses.order(Boolean.parseBoolean(settings.get("pipeline.paused", null)));
    streams.start();
    repeat(timers, 2000, progress::poll);
    repeat(timers, Task.TICK.toMillis(), () -> app.ends.poll(app.topics, sourceTopics(app)));
    repeat(timers, 2000, guard::checkTopics);
    if (telemetry != null) {
      repeat(timers, 500, telemetry::publish);
      repeat(timers, 500, pauses::pollHold);
    }
    if (Boolean.parseBoolean(settings.get("pipeline.supervised", null))) new Thread(() -> obey(pauses)).start();
    failed.await();
    System.exit(status.get());
  }

  static Throwable rootCause(Throwable error) {
    return error.getCause() == null ? error : rootCause(error.getCause());
  }

  /** Kafka's client gives a plain IOException for any answer but a token, and names the status only in its text. */
  static boolean isTokenEndpointAway(Throwable cause, Settings settings) {
    return settings.get("sasl.oauthbearer.token.endpoint.url", null) != null
        && cause instanceof IOException
        && !String.valueOf(cause.getMessage()).matches("(?s).*response code 40[0134].*");
  }

  static Topics connect(Settings settings) {
    Map<String, Object> config = settings.kafka(AdminClientConfig.configNames());
    config.putAll(Map.of("default.api.timeout.ms", 15_000, "request.timeout.ms", 10_000));
    return new Topics(Clients.admin(config), settings.get("application.id", null));
  }

  private static List<String> sourceTopics(App app) {
    return app.nodes(Source.class).stream().map(Source::topic).distinct().toList();
  }

  /** A task that reads several sources takes their records by time, and so waits for one that is only just at its end. */
  private static StreamsConfig configOf(App app) {
    Map<String, Object> config = app.settings.kafka();
    // The admin of Clients can't take on metrics, and Kafka Streams would log an error for each.
    config.putIfAbsent(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);
    List<String> topics = app.graph().topicsToWaitFor();
    app.nodes(Source.class).stream()
        .filter(source -> topics.contains(source.topic()))
        .mapToLong(Source::idleAfterMs)
        .min()
        .ifPresent(idleAfterMs -> config.putIfAbsent(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, idleAfterMs));
    return new StreamsConfig(config);
  }

  private static void prepareTopics(App app, Progress progress) {
    if (!app.allowsLoss()) progress.requireSameStores();
    Map<String, OffsetSpec> starts = new HashMap<>();
    for (Source source : app.nodes(Source.class)) {
      app.partitions(source.name);
      starts.put(source.topic(), source.start);
    }
    List<String> newTopics = List.of(app.settings.get("pipeline.new.topics", "").split("\\s*,\\s*"));
    InputGuard.settleStarts(app.topics, starts, newTopics, progress.ownTopics(), !app.observed());
    app.nodes(Sink.class).forEach(Sink::prepare);
    app.board.connect(app.settings, app.topics);
    app.nodes(Source.class).forEach(Source::prepare);
    app.letters = DeadLetters.open(app);
    // Last, so that a version which can't start deletes nothing.
    String family = app.settings.get("pipeline.family", null);
    if (family != null) app.topics.deleteLeftovers(family, progress.topicsInUse());
  }

  private static void repeat(ScheduledExecutorService timers, long everyMs, Runnable job) {
    timers.scheduleWithFixedDelay(() -> {
      try {
        job.run();
      } catch (RuntimeException e) {
        // An executor would never run the job again.
        LOG.warn("Monitoring failed, and will be tried again", e);
      }
    }, 0, everyMs, TimeUnit.MILLISECONDS);
  }

  /** Takes "pause" and "resume" from standard input, and stops when that closes, as when the parent dies. */
  private static void obey(Pauses pauses) {
    try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      for (String line = input.readLine(); line != null; line = input.readLine()) {
        if (line.equals("pause")) pauses.order(true);
        else if (line.equals("resume")) pauses.order(false);
      }
    } catch (IOException e) {
      LOG.warn("Standard input failed", e);
    }
    System.exit(0);
  }
}
