<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the jars that plain javac needs beside the plugin's; see docs/lint.md. It is not a module of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.safeexec</groupId>
  <artifactId>lint-for-javac</artifactId>
  <version>1</version>

  <properties>
    <errorprone.version>2.54.0</errorprone.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_core</artifactId>
      <version>${errorprone.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
  </dependencies>
</project>
