CREATE TABLE plain (b BOOLEAN, l BIGINT NOT NULL COMMENT 'long', f FLOAT, d DOUBLE, dt DATE, dc DECIMAL(20, 3),
  i1 TINYINT, i2 SMALLINT, i4 INT, c CHAR(3), v VARCHAR(5), s STRING, fx BINARY(2), vb VARBINARY(4), bs BYTES,
  t TIME(3), t0 TIMESTAMP(0), t6 TIMESTAMP(6), z3 TIMESTAMP_LTZ(3), z6 TIMESTAMP_LTZ(6));
-- gives: +I[i1, INT, true
COLUMNS plain;
-- differs: Column comments
-- frazil: +I[l, BIGINT, false, null, null, null, long]
-- incumbent: +I[l, BIGINT, false, null, null, null]
DESCRIBE plain;
INSERT INTO plain VALUES (TRUE, 9000000000, 1.5, -2.25, DATE '1969-12-31', CAST('12345678901234567.891' AS DECIMAL(20, 3)),
  1, 2, 3, 'abc', 'é', 'text', x'0102', x'ff', x'00', TIME '12:34:56', TIMESTAMP '2024-05-01 10:00:00',
  TIMESTAMP '1969-12-31 23:59:59.999999', TO_TIMESTAMP_LTZ(1234, 3), TO_TIMESTAMP_LTZ(-1, 3));
INSERT INTO plain (l) VALUES (0);
-- gives: 12345678901234567.891
SELECT * FROM plain;

-- The tables uuids, unknowns and shapes were made through Iceberg's API.
-- gives: BINARY(16)
DESCRIBE uuids;
INSERT INTO uuids VALUES (1, x'000102030405060708090a0b0c0d0e0f');
-- gives: 14, 15]
SELECT * FROM uuids;
-- gives: +I[x, NULL
DESCRIBE aside.unknowns;
-- gives: error: geometry
DESCRIBE aside.shapes;

CREATE TABLE nanos (t7 TIMESTAMP(7), z9 TIMESTAMP_LTZ(9)) WITH ('format-version'='3');
-- gives: TIMESTAMP(9)
DESCRIBE nanos;
INSERT INTO nanos VALUES (TIMESTAMP '2024-05-01 10:00:00.123456789', CAST(TIMESTAMP '2024-05-01 10:00:00.000000001' AS TIMESTAMP_LTZ(9)));
-- gives: .123456789
SELECT * FROM nanos;
-- gives: error: v3
CREATE TABLE bad (t TIMESTAMP(9));

CREATE TABLE nested (r ROW<a INT, b ARRAY<STRING>>, m MAP<STRING, ARRAY<INT>>);
-- gives: MAP<STRING NOT NULL, ARRAY<INT>>
DESCRIBE nested;
INSERT INTO nested SELECT ROW(1, l), MAP['k', ARRAY[1, 2]] FROM (SELECT ARRAY['x', CAST(NULL AS STRING)] AS l);
-- gives: +I[+I[1, [x, null]], {k=[1, 2]}]
SELECT * FROM nested;

CREATE TABLE aside.bags (m MULTISET<STRING>);
-- differs: MULTISET
-- frazil: MULTISET<STRING NOT NULL>
-- incumbent: MAP<STRING NOT NULL, INT NOT NULL>
DESCRIBE aside.bags;

CREATE TABLE variants (v VARIANT) WITH ('format-version'='3');
INSERT INTO variants SELECT PARSE_JSON('{"a":[1,"x"]}');
-- gives: {"a":[1,"x"]}
SELECT * FROM variants;

-- Flink's SQL cannot spell TIMESTAMP WITH TIME ZONE, nor a distinct or a symbol type.
-- gives: error: Unsupported
CREATE TABLE bad AS SELECT INTERVAL '1' DAY AS x;
-- gives: error: Unsupported
CREATE TABLE bad AS SELECT INTERVAL '1' YEAR AS x;
-- gives: error: Unsupported
CREATE TABLE bad (x STRUCTURED<'a.B', n INT>);
-- gives: error: Unsupported
CREATE TABLE bad (x ${raw});
-- gives: error: Unsupported
CREATE TABLE bad LIKE aside.unknowns;
