String greeting = "echo hello";

void main(String[] args) throws Exception {
  new ProcessBuilder("sh", "-c", "echo " + args[0]).start(); // SHELL `args`
}
