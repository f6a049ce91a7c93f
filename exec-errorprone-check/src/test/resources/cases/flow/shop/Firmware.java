package shop;

class Firmware extends tools.Build {
  void optimize() {
    extraArgs.add("-O2");
  }

  void include(String v) {
    extraArgs.add("-I " + v); // SPLIT
  }
}
