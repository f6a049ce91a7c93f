<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.safeexec</groupId>
    <artifactId>safe-exec</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>acceptance</artifactId>
  <name>acceptance</name>
  <description>Tests the manual and the published files as a new user meets them. Not published.</description>

  <dependencies>
    <dependency>
      <groupId>dev.safeexec</groupId>
      <artifactId>exec-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.safeexec</groupId>
      <artifactId>exec-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.safeexec</groupId>
      <artifactId>exec-errorprone-check</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_core</artifactId>
      <version>${errorprone.version}</version>
      <scope>test</scope>
    </dependency>

    <!-- Libraries that the manual's examples use. -->
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-exec</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.zeroturnaround</groupId>
      <artifactId>zt-exec</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <version>1.18.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The flags that Error Prone needs. -->
          <argLine>--enable-native-access=ALL-UNNAMED "@${project.basedir}/../.mvn/jvm.config"</argLine>
          <systemPropertyVariables>
            <checkout>${project.basedir}/..</checkout>
            <checkout.version>${project.version}</checkout.version>
            <maven.home>${maven.home}</maven.home>
            <maven.repository>${settings.localRepository}</maven.repository>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <!-- These tests need what the other modules make in their verify phase. -->
            <id>published</id>
            <phase>verify</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>published</groups>
            </configuration>
          </execution>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>published</excludedGroups>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
