String log = new File(basedir, "build.log").getText('UTF-8')
assert log.contains("[ERROR] tools/src/main/java/example/tools/Shell.java:")
assert log.contains("[ERROR] app/src/main/java/example/app/Backup.java:8: ShellInjection")
assert log.contains("[WARNING] app/src/main/java/example/app/Backup.java:9: ArgumentInjection")
assert log.contains("> new ProcessBuilder(\"git\", \"clone\", url).start();")
assert log.contains("[ERROR] app/src/test/java/example/app/Fixture.java:5: SplitCommandString")
assert log.contains("#misspelt\" in -XepOpt:SplitCommandString:Methods matches nothing in any module")
// An entry that one module matches gets no warning.
assert !log.contains("#launch\" in")
assert log.substring(log.lastIndexOf("Checking tools")).contains("0 new errors and 0 new warnings in 3 source files")

assert new File(basedir, "exec-lint-baseline.txt").getText('UTF-8').contains("app/src/main/java/example/app/Backup.java\tArgumentInjection\tBackup.archive\turl")
String sarif = new File(basedir, "target/exec-lint.sarif").getText('UTF-8')
assert sarif.contains("\"baselineState\": \"unchanged\"")
// The first result is the call in app, whose flow leads into the other module.
assert sarif.substring(0, sarif.indexOf("partialFingerprints")).contains("tools/src/main/java/example/tools/Shell.java")
