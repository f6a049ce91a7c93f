<?xml version="1.0" encoding="UTF-8"?>
<!-- The project is built first, for its generated sources and class paths. That build may already run the checks and fail on
     them, which must not keep a baseline from being taken. A true compile error shows again when the plugin compiles. -->
<lifecycles>
  <lifecycle>
    <id>exec-lint</id>
    <phases>
      <phase>
        <id>compile</id>
        <configuration>
          <failOnError>false</failOnError>
        </configuration>
      </phase>
      <phase>
        <id>test-compile</id>
        <configuration>
          <failOnError>false</failOnError>
        </configuration>
      </phase>
    </phases>
  </lifecycle>
</lifecycles>
