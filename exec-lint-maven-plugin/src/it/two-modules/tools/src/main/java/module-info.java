module example.tools {
  exports example.tools;
}
