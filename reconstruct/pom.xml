<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>heddle</groupId>
    <artifactId>heddle-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>heddle-reconstruct</artifactId>
  <description>Plans for a target, and the edits that spell them in the source.</description>

  <dependencies>
    <dependency>
      <groupId>heddle</groupId>
      <artifactId>heddle-model</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>heddle</groupId>
      <artifactId>heddle-analysis</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- A translation of codelets writes these beside its output. -->
      <resource>
        <directory>../runtime</directory>
        <targetPath>heddle/emit/codelet</targetPath>
        <includes>
          <include>*.c</include>
          <include>*.h</include>
          <include>*.cuh</include>
          <include>Makefile</include>
        </includes>
      </resource>
    </resources>
  </build>
</project>
