package pipeline.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.common.errors.InterruptException;

/**
 * A client for the REST API of Confluent's schema registry. A schema that isn't there costs one record. A registry
 * that doesn't answer stops the instance, as every record would be lost to it.
 */
final class Registry {
  record Entry(int id, Schema schema) {}

  private final Settings settings;
  private HttpClient client;

  Registry(Settings settings) {
    this.settings = settings;
  }

  Entry byId(int id) {
    return new Entry(id, parse(ask("/schemas/ids/" + id, null), new Schema.Parser()));
  }

  Entry latest(String subject) {
    Map<?, ?> answer = ask(versionsOf(subject) + "/latest", null);
    return new Entry(((Number) answer.get("id")).intValue(), parse(answer, new Schema.Parser()));
  }

  Entry register(String subject, String schema) {
    Map<String, Object> request = Json.object("schemaType", "AVRO", "schema", schema);
    Schema parsed = parse(request, new Schema.Parser());
    return new Entry(((Number) ask(versionsOf(subject), request).get("id")).intValue(), parsed);
  }

  private Schema parse(Map<?, ?> answer, Schema.Parser parser) {
    if (answer.get("references") instanceof List<?> references) {
      for (Object reference : references) {
        if (parser.getTypes().containsKey(Values.member(reference, "name"))) continue;
        String version = Values.toKey(Values.member(reference, "version"));
        parse(ask(versionsOf((String) Values.member(reference, "subject")) + "/" + version, null), parser);
      }
    }
    try {
      return parser.parse((String) answer.get("schema"));
    } catch (AvroRuntimeException e) {
      throw new IllegalArgumentException("The schema is not Avro: " + e.getMessage(), e);
    }
  }

  private static String versionsOf(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20") + "/versions";
  }

  private synchronized Map<?, ?> ask(String path, Object body) {
    if (client == null) client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    String url = settings.get("pipeline.registry.url", "").replaceAll("/+$", "");
    if (!url.startsWith("http")) throw new IllegalStateException("Avro needs the setting pipeline.registry.url.");
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
        .timeout(Duration.ofSeconds(5))
        .header("Content-Type", "application/vnd.schemaregistry.v1+json");
    if (body != null) request.POST(HttpRequest.BodyPublishers.ofString(JsonText.of(body)));
    String user = settings.get("pipeline.registry.username", null);
    if (user != null) {
      String login = user + ":" + settings.get("pipeline.registry.password", "");
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)));
    }
    try {
      HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
      // A plain 404 may be from a server that is no registry at all.
      if (response.statusCode() == 404 && response.body().matches("(?s).*\"error_code\"\\s*:\\s*404\\d\\d.*")) {
        throw new IllegalArgumentException("The schema registry has no " + path + ".");
      }
      if (response.statusCode() == 200 && Convert.parseJson(response.body()) instanceof Map<?, ?> answer) return answer;
      throw new IllegalStateException("The schema registry at " + url + " answered " + path + " with " + response.statusCode() + ".");
    } catch (IOException e) {
      throw new UncheckedIOException(new IOException("The schema registry at " + url + " can't be reached: " + e));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
