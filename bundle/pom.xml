<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.frazil</groupId>
    <artifactId>frazil-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>frazil-flink</artifactId>
  <description>The one jar for Flink's lib folder.</description>

  <properties>
    <!-- Iceberg's own prefix, so that plug-ins built against its runtime jars still link. -->
    <shaded>org.apache.iceberg.shaded</shaded>
  </properties>

  <!-- All optional: they are inside the jar, so its users must not get them a second time. -->
  <dependencies>
    <dependency>
      <groupId>dev.frazil</groupId>
      <artifactId>frazil-flink-sql</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.frazil</groupId>
      <artifactId>frazil-engine-vectorized</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.frazil</groupId>
      <artifactId>frazil-engine-iceberg</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.frazil</groupId>
      <artifactId>frazil-engine-flink-parquet</artifactId>
      <optional>true</optional>
    </dependency>
    <!-- Catalogs and FileIOs that are loaded by name. Users add the cloud SDKs beside the jar. -->
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-aws</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-azure</artifactId>
      <version>${iceberg.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-gcp</artifactId>
      <version>${iceberg.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-hive-metastore</artifactId>
      <version>${iceberg.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-nessie</artifactId>
      <version>${iceberg.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Or a second build would shade the last bundle again, and keep its stale classes. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- Flink has these. -->
                  <exclude>org.slf4j:*</exclude>
                  <exclude>org.xerial.snappy:snappy-java</exclude>
                  <!-- Annotations that nothing reads at run time. -->
                  <exclude>com.google.errorprone:*</exclude>
                  <exclude>javax.annotation:*</exclude>
                  <exclude>org.eclipse.microprofile.openapi:*</exclude>
                  <exclude>org.jetbrains:annotations</exclude>
                  <exclude>org.jspecify:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>org/apache/commons/codec/language/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.apache.iceberg:iceberg-bundled-guava</artifact>
                  <excludes>
                    <exclude>**/MoreExecutors$Application.class</exclude>
                  </excludes>
                </filter>
                <!-- Only the column readers, and not the table format, which users may have too. -->
                <filter>
                  <artifact>org.apache.flink:flink-parquet</artifact>
                  <includes>
                    <include>**/vector/reader/**</include>
                    <include>**/vector/ParquetDictionary.class</include>
                    <include>**/utils/ParquetSchemaConverter*</include>
                    <include>META-INF/LICENSE</include>
                    <include>META-INF/NOTICE</include>
                  </includes>
                </filter>
              </filters>
              <!-- zstd-jni keeps its name, which its native code is bound to. -->
              <relocations>
                <relocation>
                  <pattern>com.fasterxml</pattern>
                  <shadedPattern>${shaded}.com.fasterxml</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.github.benmanes</pattern>
                  <shadedPattern>${shaded}.com.github.benmanes</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>dev.failsafe</pattern>
                  <shadedPattern>${shaded}.dev.failsafe</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.airlift</pattern>
                  <shadedPattern>${shaded}.io.airlift</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.avro</pattern>
                  <shadedPattern>${shaded}.org.apache.avro</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.codec</pattern>
                  <shadedPattern>${shaded}.org.apache.commons.codec</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.compress</pattern>
                  <shadedPattern>${shaded}.org.apache.commons.compress</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.io</pattern>
                  <shadedPattern>${shaded}.org.apache.commons.io</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.lang3</pattern>
                  <shadedPattern>${shaded}.org.apache.commons.lang3</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.pool</pattern>
                  <shadedPattern>${shaded}.org.apache.commons.pool</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.flink.formats.parquet</pattern>
                  <shadedPattern>${shaded}.org.apache.flink.formats.parquet</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.hc</pattern>
                  <shadedPattern>${shaded}.org.apache.hc</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.orc</pattern>
                  <shadedPattern>${shaded}.org.apache.orc</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.parquet</pattern>
                  <shadedPattern>${shaded}.org.apache.parquet</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.locationtech.jts</pattern>
                  <shadedPattern>${shaded}.org.locationtech.jts</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.roaringbitmap</pattern>
                  <shadedPattern>${shaded}.org.roaringbitmap</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.threeten.extra</pattern>
                  <shadedPattern>${shaded}.org.threeten.extra</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>shaded.parquet</pattern>
                  <shadedPattern>${shaded}.org.apache.parquet.shaded</shadedPattern>
                </relocation>
                <!-- IdlingPools says why it replaces this class. -->
                <relocation>
                  <pattern>^org/apache/iceberg/relocated/.*/MoreExecutors\$Application$</pattern>
                  <shadedPattern>dev/frazil/bundle/internal/IdlingPools</shadedPattern>
                  <rawString>true</rawString>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Implementation-Title>Frazil</Implementation-Title>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE.txt</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
