<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.tiercel</groupId>
    <artifactId>tiercel</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lab</artifactId>
  <description>End-to-end tests against a real OpenStack.</description>

  <properties>
    <lab.groups/>
    <lab.excludedGroups>long</lab.excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.tiercel</groupId>
      <artifactId>app</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-test</artifactId>
      <version>${curator.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <!-- There is one lab, and every test may break it: they run one after another. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <forkCount>1</forkCount>
          <reuseForks>true</reuseForks>
          <groups>${lab.groups}</groups>
          <excludedGroups>${lab.excludedGroups}</excludedGroups>
          <!-- An interrupted Maven lets the shutdown hook stop the lab. -->
          <shutdown>exit</shutdown>
          <forkedProcessExitTimeoutInSeconds>120</forkedProcessExitTimeoutInSeconds>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>skip-lab</id>
      <activation>
        <property>
          <name>skipLab</name>
        </property>
      </activation>
      <properties>
        <skipTests>true</skipTests>
      </properties>
    </profile>
    <!-- -Dlong runs the tests that take minutes each, and only those. -->
    <profile>
      <id>long</id>
      <activation>
        <property>
          <name>long</name>
        </property>
      </activation>
      <properties>
        <lab.groups>long</lab.groups>
        <lab.excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>
