<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.safeexec</groupId>
    <artifactId>safe-exec</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>exec-errorprone-check</artifactId>
  <name>exec-errorprone-check</name>
  <description>Error Prone checks that fail the build on shell strings made from non-constant input.</description>

  <dependencies>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_check_api</artifactId>
      <version>${errorprone.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
