<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.tiercel</groupId>
    <artifactId>tiercel</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>ingest</artifactId>
  <description>Turns notifications, casts, pings and API listings into events.</description>

  <dependencies>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>bus</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>oslo</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>rules</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>simulator</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>fakes</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
