<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.tiercel</groupId>
    <artifactId>tiercel</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>alerts</artifactId>
  <description>Delivers findings and repairs to webhooks.</description>

  <dependencies>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>bus</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.standardwebhooks</groupId>
      <artifactId>standardwebhooks</artifactId>
      <version>1.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
