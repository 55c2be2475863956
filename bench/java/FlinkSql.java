import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * Runs files of Flink SQL in this process. A file's statements end with a semicolon and a line break, and its last is a query.
 *
 * <p>With "discard" and a file, the query's results go to a black hole. With "keep" and any number of files, the rows
 * that are left in the end are written beside each, as lines with tabs.
 */
public final class FlinkSql {
  private static final Map<String, String> TUNING = Map.ofEntries(
      Map.entry("parallelism.default", "1"),
      Map.entry("pipeline.object-reuse", "true"),
      Map.entry("state.backend.type", "hashmap"),
      Map.entry("table.exec.mini-batch.enabled", "true"),
      Map.entry("table.exec.mini-batch.allow-latency", "1s"),
      Map.entry("table.exec.mini-batch.size", "1000000"),
      // With one task, a second phase would only repeat the first.
      Map.entry("table.optimizer.agg-phase-strategy", "ONE_PHASE"),
      Map.entry("table.exec.rank.topn-cache-size", "10000000"),
      Map.entry("taskmanager.memory.managed.size", "1g"),
      Map.entry("table.local-time-zone", "UTC"));

  /** How often each row is in the result. The job runs in this process, so its task can reach this. */
  private static final Map<String, Integer> COUNTS = new HashMap<>();

  public static void main(String[] args) throws Exception {
    for (String file : List.of(args).subList(1, args.length)) {
      var streams = StreamExecutionEnvironment.getExecutionEnvironment(Configuration.fromMap(TUNING));
      var tables = StreamTableEnvironment.create(streams);
      Table query = declare(tables, Files.readString(Path.of(file)).split(";\\s*\n"));
      if (args[0].equals("discard")) {
        query.executeInsert(TableDescriptor.forConnector("blackhole").build()).await();
      } else {
        tables.toChangelogStream(query).filter(FlinkSql::count);
        streams.execute();
        writeRows(query, Path.of(file + ".rows"));
      }
    }
    System.exit(0);
  }

  private static Table declare(StreamTableEnvironment tables, String[] statements) {
    for (String statement : Arrays.copyOf(statements, statements.length - 1)) tables.executeSql(statement);
    return tables.sqlQuery(statements[statements.length - 1]);
  }

  private static boolean count(Row row) {
    boolean isAdded = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER;
    String line = IntStream.range(0, row.getArity()).mapToObj(at -> cell(row.getField(at))).collect(Collectors.joining("\t"));
    COUNTS.merge(line, isAdded ? 1 : -1, (count, change) -> count + change == 0 ? null : count + change);
    return false;
  }

  private static void writeRows(Table query, Path path) throws Exception {
    try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(path))) {
      out.println(String.join("\t", query.getResolvedSchema().getColumnNames()));
      COUNTS.forEach((line, count) -> out.print((line + "\n").repeat(count)));
    }
    COUNTS.clear();
  }

  private static String cell(Object value) {
    if (value instanceof LocalDateTime time) return cell(time.toInstant(ZoneOffset.UTC));
    return value instanceof Instant time ? Long.toString(time.toEpochMilli()) : Objects.toString(value);
  }
}
