<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.tiercel</groupId>
    <artifactId>tiercel</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>spot</artifactId>
  <description>Prices, caps and meters spot servers.</description>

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
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
  </dependencies>
</project>
