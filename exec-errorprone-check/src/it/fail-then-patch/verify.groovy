String log = new File(basedir, "build.log").getText('UTF-8')
assert log.contains("[ShellInjection] `pattern`")
assert log.contains("[SplitCommandString] `directory`")
assert log.substring(log.lastIndexOf("Scanning for projects")).contains("Compiling 1 source file")

String source = new File(basedir, "src/main/java/example/Search.java").getText('UTF-8')
assert source.contains("\"grep \\\"\$1\\\" log | wc -l\", \"sh\", pattern)")
assert source.contains("exec(new String[] {\"du\", \"-s\", directory})")
