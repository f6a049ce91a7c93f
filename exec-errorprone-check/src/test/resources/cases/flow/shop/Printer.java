package shop;

class Printer extends tools.Probe {
  String queue;

  @Override
  protected String command() {
    if (queue == null) {
      return "lpstat -t";
    }
    return "lpstat -p " + queue; // SPLIT (Probe.java:10)
  }

  String[] launchedElsewhere(String file) {
    return ("lp -n 2 " + file).split(" "); // SPLIT
  }

  String[] optionsForThisProcess(String file) {
    return ("--copies 2 " + file).split(" ");
  }

  String[] sentence(String file) {
    return ("printed - see " + file).split(" ");
  }
}
