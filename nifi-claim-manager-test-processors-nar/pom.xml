<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.claimmanager</groupId>
    <artifactId>nifi-claim-manager</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>nifi-claim-manager-test-processors-nar</artifactId>
  <packaging>nar</packaging>
  <description>Apache's standard processors as a NAR, for the nodes that the tests and the demo boot. Not for installing.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.nifi</groupId>
        <artifactId>nifi-standard-shared-bom</artifactId>
        <version>${nifi.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-standard-shared-nar</artifactId>
      <version>${nifi.version}</version>
      <type>nar</type>
    </dependency>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-standard-processors</artifactId>
      <version>${nifi.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-update-attribute-processor</artifactId>
      <version>${nifi.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.apache.nifi</groupId>
        <artifactId>nifi-nar-maven-plugin</artifactId>
        <extensions>true</extensions>
        <configuration>
          <skipDocGeneration>true</skipDocGeneration>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
