package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;

class ComputedFieldFilterTest extends SqlTestBase {
  public static final class Wrap extends ScalarFunction {
    public @DataTypeHint("ROW<x ROW<y INT>>") Row eval(Integer value) {
      return Row.of(Row.of(value + 4));
    }
  }

  @Test
  void filterThatThePlannerGarblesIsRefusedAndTheAdviceWorks() {
    session.createTemporaryFunction("wrap", Wrap.class);
    sql(
        "CREATE TABLE t (id INT, a ARRAY<ROW<x ROW<y INT>>>, r ROW<a ARRAY<ROW<x ROW<y INT>>>, x ROW<y INT>>)");
    sql(
        "INSERT INTO t SELECT id, ARRAY[wrap(id)], ROW(ARRAY[wrap(id)], ROW(id)) FROM (VALUES (1), (2)) v(id)");

    for (String value : List.of("a[1]", "wrap(id)", "t.r.a[1]")) {
      assertRefused("SELECT id FROM t WHERE id < 0 OR %s.x.y = 6", value)
          .contains("ice.db.t", "ARRAY[value.x][1].y");
      assertThat(values("SELECT id FROM t WHERE ARRAY[%s.x][1].y = 6", value)).containsExactly(2);
    }
    assertThat(values("SELECT id FROM t WHERE t.r.x.y = 2 AND t.r.a IS NOT NULL"))
        .containsExactly(2);
  }
}
