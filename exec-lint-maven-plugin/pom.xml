<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.safeexec</groupId>
    <artifactId>safe-exec</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>exec-lint-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <name>exec-lint-maven-plugin</name>
  <description>Checks a Maven project for command injection, with no change to its build.</description>

  <prerequisites>
    <maven>3.10.0</maven>
  </prerequisites>

  <properties>
    <unpublished>false</unpublished>
    <maven.api.version>3.10.3</maven.api.version>
    <plugin.tools.version>3.16.0</plugin.tools.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.safeexec</groupId>
      <artifactId>exec-errorprone-check</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_core</artifactId>
      <version>${errorprone.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
    <dependency>
      <!-- Not provided: Error Prone needs it too, in a JVM without Maven. -->
      <groupId>javax.inject</groupId>
      <artifactId>javax.inject</artifactId>
      <version>1</version>
    </dependency>
    <dependency>
      <groupId>org.codehaus.plexus</groupId>
      <artifactId>plexus-utils</artifactId>
      <version>4.4.0</version>
    </dependency>
    <dependency>
      <!-- Maven 3 supplies these classes. Version 4 is for Maven 4. -->
      <groupId>org.codehaus.plexus</groupId>
      <artifactId>plexus-xml</artifactId>
      <version>3.2.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-core</artifactId>
      <version>${maven.api.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>${plugin.tools.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>${plugin.tools.version}</version>
        <configuration>
          <goalPrefix>exec-lint</goalPrefix>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <configuration>
          <!-- The builds get a repository of their own, and read releases from the user's. -->
          <localRepositoryPath>${project.build.directory}/it-repository</localRepositoryPath>
          <settingsFile>../exec-errorprone-check/src/it/settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <cloneProjectsTo>${project.build.directory}/it with spaces</cloneProjectsTo>
          <postBuildHookScript>verify</postBuildHookScript>
          <streamLogsOnFailures>true</streamLogsOnFailures>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>install</goal>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>skip-invoker-with-tests</id>
      <activation>
        <property>
          <name>skipTests</name>
        </property>
      </activation>
      <properties>
        <invoker.skip>${skipTests}</invoker.skip>
      </properties>
    </profile>
  </profiles>
</project>
