<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.tiercel</groupId>
    <artifactId>tiercel</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>fakes</artifactId>
  <description>What the tests of several modules share. No release holds it.</description>

  <dependencies>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>core</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
