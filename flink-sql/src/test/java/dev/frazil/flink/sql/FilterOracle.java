package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.flink.types.Row;

/** Compares a table's rows under filters with those that Flink finds when it cannot push them. */
record FilterOracle(SqlTestBase test, String table) {
  void assertSameRows(List<String> conditions) {
    Map<Object, Set<Object>> pushed = idsByCondition(table, conditions);
    // No filter moves below a limit.
    Map<Object, Set<Object>> expected =
        idsByCondition("(SELECT * FROM %s LIMIT 1000000)".formatted(table), conditions);
    assertThat(expected).isNotEmpty();
    for (int i = 0; i < conditions.size(); i++) {
      assertThat(pushed.get(i)).as(conditions.get(i)).isEqualTo(expected.get(i));
    }
  }

  private Map<Object, Set<Object>> idsByCondition(String source, List<String> conditions) {
    List<String> queries = new ArrayList<>();
    for (int i = 0; i < conditions.size(); i++) {
      queries.add("SELECT %d, id FROM %s AS t WHERE %s".formatted(i, source, conditions.get(i)));
    }
    return test.sql(String.join(" UNION ALL ", queries)).stream()
        .collect(
            Collectors.groupingBy(
                (Row row) -> row.getField(0),
                Collectors.mapping(row -> row.getField(1), Collectors.toCollection(TreeSet::new))));
  }
}
