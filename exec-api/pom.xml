<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.safeexec</groupId>
    <artifactId>safe-exec</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>exec-api</artifactId>
  <name>exec-api</name>
  <description>Runs programs and forked JVMs from argv arrays, with bounded output and allowlists.</description>

  <properties>
    <unpublished>false</unpublished>
    <skipPortable>${maven.test.skip}</skipPortable>
    <!-- Tests run on the jar, which they also copy, nest in other jars and put on the module path. -->
    <tested.jar>${project.build.directory}/${project.build.finalName}.jar</tested.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-exec</artifactId>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>com.google.jimfs</groupId>
      <artifactId>jimfs</artifactId>
      <version>1.3.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-api</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-loader-tools</artifactId>
      <version>4.2.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>process-classes</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <classesDirectory>${tested.jar}</classesDirectory>
          <!-- Leak checks need a JVM to themselves, and most tests wait more than they compute. -->
          <forkCount>3</forkCount>
          <argLine>--enable-native-access=ALL-UNNAMED -Dsafeexec.cache.dir= -XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <environmentVariables>
            <!-- The tests create files with names in other scripts. -->
            <LC_ALL>C.UTF-8</LC_ALL>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <id>portable</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <skip>${skipPortable}</skip>
              <excludedGroups>one-engine</excludedGroups>
              <reportsDirectory>${project.build.directory}/surefire-reports-portable</reportsDirectory>
              <systemPropertyVariables>
                <safeexec.engine>portable</safeexec.engine>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
