package dev.frazil.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.examples.manual.Page.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the SQL of each page of the manual, from top to bottom. */
class ManualSqlTest {
  private static final Part NO_DIRECTION = new Part(false, "", "");

  @RegisterExtension static final MiniClusterExtension FLINK = ManualCluster.extension();

  @TempDir Path folder;

  static Stream<Page> pages() throws IOException {
    return Page.with("sql");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pages")
  void everyBlockRuns(Page page, @InjectMiniCluster MiniCluster cluster) throws Exception {
    try (Session session = new Session(cluster, folder)) {
      Part direction = NO_DIRECTION;
      for (Part part : page.parts()) {
        try {
          follow(part, direction, session);
        } catch (Exception | AssertionError e) {
          throw new AssertionError("In %s:%n%s".formatted(page, part.text()), e);
        }
        direction = part.fenced() ? NO_DIRECTION : part;
      }
    }
  }

  private static void follow(Part part, Part direction, Session session) throws Exception {
    if (part.kind().equals("sql")) {
      run(Session.statements(part.text()), part.fenced() ? direction : NO_DIRECTION, session);
    } else if (part.kind().equals("let")) {
      String[] sides = part.text().replaceFirst(";$", "").split("\\s+=\\s+", 2);
      session.replace(sides[0], String.valueOf(session.run(sides[1]).get(0).getField(0)));
    }
  }

  private static void run(List<String> statements, Part direction, Session session)
      throws Exception {
    for (int i = 0; i < statements.size(); i++) {
      String statement = statements.get(i);
      boolean last = i == statements.size() - 1;
      if (direction.kind().equals("parsed")) {
        session.parse(statement);
      } else if (direction.kind().equals("endless")) {
        session.runBriefly(statement);
      } else if (last && direction.kind().equals("fails")) {
        assertThatThrownBy(() -> session.run(statement)).hasStackTraceContaining(direction.text());
      } else if (last && direction.kind().equals("gives")) {
        assertThat(session.run(statement))
            .map(Row::toString)
            .containsExactlyInAnyOrder(direction.text().split("(?<=])\\s+(?=[-+][IUD]\\[)"));
      } else {
        session.run(statement);
      }
    }
  }
}
