<?xml version="1.0" encoding="UTF-8"?>
<!-- Only fetches what run.sh needs. It is not a module of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.safeexec</groupId>
  <artifactId>lint-benchmark-inputs</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>${group}</groupId>
      <artifactId>${library}</artifactId>
      <version>${release}</version>
    </dependency>
  </dependencies>
</project>
