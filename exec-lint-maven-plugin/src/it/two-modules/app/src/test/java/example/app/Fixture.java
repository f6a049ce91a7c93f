package example.app;

class Fixture {
  void prepare(String name) {
    new Backup().launch("mkdir " + name);
  }
}
