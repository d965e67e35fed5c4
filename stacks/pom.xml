<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.tiercel</groupId>
    <artifactId>tiercel</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>stacks</artifactId>
  <description>Templates: joint placement, orchestration, and the start-up of software.</description>

  <dependencies>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>bus</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>openstack</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-recipes</artifactId>
      <version>${curator.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-test</artifactId>
      <version>${curator.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
