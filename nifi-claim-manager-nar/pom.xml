<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.claimmanager</groupId>
    <artifactId>nifi-claim-manager</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>nifi-claim-manager-nar</artifactId>
  <packaging>nar</packaging>
  <description>The NAR that goes into the lib directory of NiFi. It has no code of its own.</description>

  <dependencies>
    <dependency>
      <groupId>io.claimmanager</groupId>
      <artifactId>nifi-claim-manager-impl</artifactId>
    </dependency>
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
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${maven.multiModuleProjectDirectory}</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
          <include>NOTICE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.apache.nifi</groupId>
        <artifactId>nifi-nar-maven-plugin</artifactId>
        <extensions>true</extensions>
        <configuration>
          <!-- NiFi's UI documents the reporting task from the manifest that this generates. -->
          <enforceDocGeneration>true</enforceDocGeneration>
          <archive>
            <!-- Named here, not as a dependency, so that the build need not resolve all of NiFi's framework. -->
            <manifestEntries>
              <Nar-Dependency-Group>org.apache.nifi</Nar-Dependency-Group>
              <Nar-Dependency-Id>nifi-framework-nar</Nar-Dependency-Id>
              <Nar-Dependency-Version>${nifi.version}</Nar-Dependency-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
