<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.claimmanager</groupId>
    <artifactId>nifi-claim-manager</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>nifi-claim-manager-api</artifactId>
  <description>What an embedder or a test codes against.</description>

  <properties>
    <maven.compiler.release>${nifi.java.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.nifi</groupId>
      <artifactId>nifi-framework-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
