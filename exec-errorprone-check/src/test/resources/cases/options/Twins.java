import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Each bad line is followed by its repaired twin. */
class Twins {
  void git(String v) {
    new ProcessBuilder("git", "clone", v, "work"); // OPTION git clone reads it as an option
    new ProcessBuilder("git", "clone", "--", v, "work");
    new ProcessBuilder("git", "-C", "repo", "log", "--oneline", v); // OPTION Put "--end-of-options" before it
    new ProcessBuilder("git", "-C", v, "log", "--oneline", "--end-of-options", v);
    new ProcessBuilder("git", "fetch", "origin", v); // OPTION
    new ProcessBuilder("git", "fetch", "origin", "refs/heads/" + v);
    new ProcessBuilder("git", "diff", v + "..HEAD", "--", "src"); // OPTION
    new ProcessBuilder("git", "diff", "HEAD", "--", v);
    new ProcessBuilder("git", "checkout", v); // OPTION Validate it
    new ProcessBuilder("git", "checkout", "-b", v);
    new ProcessBuilder("git", "commit", "-a", v); // OPTION
    new ProcessBuilder("git", "commit", "-am", v);
    new ProcessBuilder("sudo", "-u", v, "git", "ls-remote", v); // OPTION
    new ProcessBuilder("sudo", "-u", v, "git", "ls-remote", "https://" + v);
  }

  void switchesAndMarkers(String v) {
    new ProcessBuilder("git", "shortlog", "-sn", v); // OPTION
    new ProcessBuilder("git", "log", "-n", v);
    new ProcessBuilder("git", "rebase", "-m", v); // OPTION
    new ProcessBuilder("git", "merge", "-m", v);
    new ProcessBuilder("scp", "-B", v, "host:"); // OPTION
    new ProcessBuilder("sftp", "-B", v, "host");
    new ProcessBuilder("curl", "--tcp-nodelay", v); // OPTION
    new ProcessBuilder("curl", "--keepalive-time", v, "--no-progress-meter", "--", v);
    new ProcessBuilder("git", "pull", "--", "origin", v); // OPTION "--" does not make it safe
    new ProcessBuilder("git", "fetch", "--", "origin", v);
    new ProcessBuilder("git", "cherry-pick", "--", v); // OPTION "--" does not make it safe
    new ProcessBuilder("git", "cherry-pick", "refs/heads/" + v);
    new ProcessBuilder("make", "--", v); // OPTION "--" does not make it safe
    new ProcessBuilder("make", "-C", v, "test-" + v);
    new ProcessBuilder("zip", v, "a.txt"); // OPTION Pass an absolute path
    new ProcessBuilder("zip", "a.zip", "--", v);
    new ProcessBuilder("git", "rev-parse", v); // OPTION Validate it
    new ProcessBuilder("git", "rev-parse", "--verify", "--end-of-options", v);
    new ProcessBuilder("sed", "-n", "1p", v); // OPTION
    new ProcessBuilder("sed", "-n", "1p", "--", v);
  }

  void network(String v) {
    new ProcessBuilder("ssh", "-p", "22", v, "uptime"); // OPTION
    new ProcessBuilder("ssh", "-p", v, "--", v, "uptime");
    new ProcessBuilder("ssh", v + "@host", "uptime"); // OPTION
    new ProcessBuilder("ssh", "-l", v, "deploy@" + v, "uptime");
    new ProcessBuilder("scp", "-r", v, "host:"); // OPTION
    new ProcessBuilder("scp", "-r", "-i", v, "./" + v, "host:" + v);
    new ProcessBuilder("rsync", "-avz", v, "backup/"); // OPTION
    new ProcessBuilder("rsync", "-avz", "--exclude", v, "--", v, "backup/");
    new ProcessBuilder("rsync", "-a", "--delete", "site/", v + ":/www"); // OPTION
    new ProcessBuilder("rsync", "-a", "--exclude=" + v, "site/", "web@" + v + ":/www");
    new ProcessBuilder("curl", "-fsSL", v); // OPTION
    new ProcessBuilder("curl", "-fsSL", "--url", v);
    new ProcessBuilder("curl", "-o", "out", "--silent", v + "/health"); // OPTION
    new ProcessBuilder("curl", "-sSo", v, "-H", v, "--data-urlencode", v, "--", v + "/health");
    new ProcessBuilder("wget", "-q", v); // OPTION
    new ProcessBuilder("wget", "-qO", v, "--", v);
  }

  void files(String v, Path path, File file) {
    new ProcessBuilder("tar", "-czf", "a.tgz", v); // OPTION
    new ProcessBuilder("tar", "-czf", v, "-C", v, "--", v);
    new ProcessBuilder("tar", "xf", "a.tar", v); // OPTION
    new ProcessBuilder("tar", "xfC", v, v);
    new ProcessBuilder("tar", "cf", "a.tar", path.toString()); // OPTION `path`
    new ProcessBuilder("tar", "cf", "a.tar", path.toAbsolutePath().toString());
    new ProcessBuilder("find", v, "-name", "*.log"); // OPTION Pass an absolute path
    new ProcessBuilder("find", "./" + v, "-name", v, "-mtime", v);
    new ProcessBuilder("find", "--", v, "-type", "f"); // OPTION
    new ProcessBuilder("find", file.getAbsolutePath(), "-type", "f");
    new ProcessBuilder("zip", "-r", "a.zip", file.getName()); // OPTION
    new ProcessBuilder("zip", "-r", "a.zip", path.resolve(v).toString());
    new ProcessBuilder("grep", "-r", v, "src"); // OPTION
    new ProcessBuilder("grep", "-r", "-e", v, "src");
    new ProcessBuilder("rm", "-f", String.format("%s.tmp", v)); // OPTION
    new ProcessBuilder("rm", "-f", String.format("cache/%s.tmp", v));
  }

  void media(String v, Path path) throws IOException {
    new ProcessBuilder("ffmpeg", "-i", "in.mp4", v); // OPTION
    new ProcessBuilder("ffmpeg", "-i", v, "-b:v", v, "file:" + v);
    new ProcessBuilder("ffmpeg", "-i", "in.mp4", "-vn", "-y", v + ".mp3"); // OPTION
    new ProcessBuilder("ffmpeg", "-i", "in.mp4", "-vn", "-y", Files.createTempFile(v, ".mp3").toString());
    new ProcessBuilder("ffprobe", "-v", "error", "-show_format", v); // OPTION
    new ProcessBuilder("ffprobe", "-v", "error", "-show_format", "-i", v);
    new ProcessBuilder("convert", v, "-resize", "50%", "out.png"); // OPTION
    new ProcessBuilder("convert", "./" + v, "-resize", v, "out.png");
    new ProcessBuilder("magick", "in.png", "-strip", "+repage", v); // OPTION
    new ProcessBuilder("magick", "in.png", "-strip", "-annotate", "+5+5", v, "png:" + v);
    new ProcessBuilder("magick", "--", v, "out.png"); // OPTION
    new ProcessBuilder("magick", path.toRealPath().toString(), "out.png");
  }

  void lists(List<String> names, List<String> extraArgs, boolean b) {
    List<String> bad = new ArrayList<>(List.of("git", "add"));
    if (b) {
      bad.add("--");
    }
    bad.addAll(names); // OPTION `names`
    new ProcessBuilder(bad);
    List<String> good = new ArrayList<>(List.of("git", "add"));
    good.addAll(extraArgs);
    good.add("--");
    names.forEach(good::add);
    new ProcessBuilder(good);
  }
}
