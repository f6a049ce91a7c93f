package shop;

import java.io.IOException;

class Returns extends Local.Base {
  @Override
  String script() { return System.getenv("RETURNS"); }

  void steps(Local.Step step, String v) throws IOException {
    step.take("lp " + v); // SPLIT
    step.take("lpstat -t");
  }
}
