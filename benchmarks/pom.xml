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

  <artifactId>frazil-benchmarks</artifactId>
  <packaging>pom</packaging>
  <description>Frazil's speed beside its peers. The script "run" builds and starts it.</description>

  <!-- Two modules, since a worker must see no Iceberg class but those in the jar that it measures. -->
  <modules>
    <module>worker</module>
    <module>driver</module>
  </modules>

  <profiles>
    <!-- What a run needs beyond the code: each module's class path, and the peers' jars. -->
    <profile>
      <id>benchmark</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>class-path</id>
                <phase>package</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputFile>${project.build.directory}/class-path.txt</outputFile>
                </configuration>
              </execution>
              <execution>
                <id>incumbent</id>
                <inherited>false</inherited>
                <phase>package</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/incumbent</outputDirectory>
                  <stripVersion>true</stripVersion>
                  <overWriteReleases>true</overWriteReleases>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.iceberg</groupId>
                      <artifactId>iceberg-flink-runtime-2.1</artifactId>
                      <version>${iceberg.version}</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.hadoop</groupId>
                      <artifactId>hadoop-client-api</artifactId>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.hadoop</groupId>
                      <artifactId>hadoop-client-runtime</artifactId>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
