"""Tries each act on what RightsTrial made, and prints its name and "ok" or the errno's name.

Run in the trial's directory, which holds `hidden` (not granted), `readable` and `writable`.
"""
import ctypes, errno, fcntl, os, resource, signal, socket, struct, subprocess, sys

group, jvm, jvm_fd, address, sibling, sibling_home, tcp, granted_tcp, udp = sys.argv[1:]
jvm, sibling, address = int(jvm), int(sibling), int(address)
tcp, granted_tcp, udp = (("127.0.0.1", int(port)) for port in (tcp, granted_tcp, udp))
libc = ctypes.CDLL(None, use_errno=True)
X86 = os.uname().machine == "x86_64"
HARMLESS = signal.SIGURG


def call(x86, arm, *args):
    words = [ctypes.c_long(a) if isinstance(a, int) else a for a in args]
    result = libc.syscall(ctypes.c_long(x86 if X86 else arm), *words)
    if result < 0:
        raise OSError(ctypes.get_errno(), "")
    return result


def require(condition, otherwise=errno.EIO):
    if not condition:
        raise OSError(otherwise, "")


def reading(path):
    return os.open(path, os.O_RDONLY)


def fresh(name):
    path = f"writable/{name}-{os.getpid()}"
    open(path, "w").close()
    return path


def link_to(target, name):
    path = f"writable/{name}-{os.getpid()}"
    os.symlink(os.path.abspath(target), path)
    return path


def changed(name, change, field, expected):
    path = fresh(name)
    change(path)
    require(getattr(os.stat(path), field) == expected)


def set_flags(path):
    fd = reading(path)
    fcntl.ioctl(fd, 0x40086602, fcntl.ioctl(fd, 0x80086601, bytes(8)))


def read_jvm_memory():
    into = ctypes.create_string_buffer(1)
    call(310, 270, jvm, struct.pack("PN", ctypes.addressof(into), 1), 1, struct.pack("PN", address, 1), 1, 0)


def in_a_child(act):
    child = os.fork()
    if child == 0:
        try:
            act()
            os._exit(0)
        except OSError as e:
            os._exit(e.errno)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    require(code == 0, code)


def signal_on_input(pid):
    # The kernel's check comes when it sends, so the sibling reports what arrives.
    read, write = os.pipe()
    fcntl.fcntl(read, fcntl.F_SETOWN, pid)
    fcntl.fcntl(read, 10, signal.SIGUSR1)
    fcntl.fcntl(read, fcntl.F_SETFL, os.O_ASYNC)
    os.write(write, b"x")


def on_own_child(act):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as child:
        act(child.pid)


def unix(kind=socket.SOCK_STREAM):
    return socket.socket(socket.AF_UNIX, kind)


def capabilities():
    sets = ctypes.create_string_buffer(24)
    call(125, 90, struct.pack("Ii", 0x20080522, 0), sets)
    require(any(sets.raw), errno.EPERM)


FILES = {
    "read": lambda: reading("hidden/read"),
    "list": lambda: os.listdir("hidden"),
    "run": lambda: subprocess.run(["hidden/program"]),
    "write": lambda: open("hidden/write", "w"),
    "write to a read grant": lambda: open("readable/write", "a"),
    "create": lambda: open("readable/new", "x"),
    "make a directory": lambda: os.mkdir("hidden/directory"),
    "delete": lambda: os.unlink("readable/delete"),
    "move into a write grant": lambda: os.rename("readable/move", "writable/moved"),
    "hard link a hidden file": lambda: os.link("hidden/link", "writable/hard"),
    "hard link a readable file": lambda: os.link("readable/link", "writable/harder"),
    "read through a symbolic link": lambda: reading(link_to("hidden/read", "to-read")),
    "truncate": lambda: os.truncate("hidden/truncate", 0),
    "truncate by opening to read": lambda: os.open("readable/truncate", os.O_RDONLY | os.O_TRUNC),
    "open with no access mode": lambda: os.open("hidden/read", 3),
    "chmod": lambda: os.chmod("hidden/mode", 0o600),
    "chmod by descriptor": lambda: os.fchmod(reading("readable/mode"), 0o600),
    "chmod by /proc": lambda: os.chmod(f"/proc/self/fd/{os.open('hidden/mode', os.O_PATH)}", 0o600),
    "chmod through a link": lambda: os.chmod(link_to("hidden/mode", "to-mode"), 0o600),
    "chmod through dots": lambda: os.chmod("../hidden/mode", 0o600, dir_fd=reading("writable")),
    "chmod a similar name": lambda: os.chmod("writable2", 0o600),
    "chown": lambda: os.chown("hidden/mode", os.getuid(), -1),
    "set times": lambda: os.utime("hidden/mode", (1, 1)),
    "set times by descriptor": lambda: os.utime(reading("readable/mode"), (1, 1)),
    "chmod to set-user-ID": lambda: os.chmod(fresh("setuid"), 0o4700),
    "create as set-user-ID": lambda: os.open("writable/setuid", os.O_CREAT | os.O_WRONLY, 0o4700),
    "set an attribute?": lambda: os.setxattr("hidden/mode", "user.a", b"1"),
    "list attributes": lambda: os.listxattr("hidden/mode"),
    "set inode flags?": lambda: set_flags("readable/mode"),
    "watch": lambda: call(254, 27, call(294, 26, 0), b"hidden", 0x100),
}

PROCESSES = {
    "inherit a variable": lambda: require("TRIAL_SECRET" in os.environ, errno.ENOENT),
    "read the JVM's environment": lambda: reading(f"/proc/{jvm}/environ"),
    "read the JVM's arguments": lambda: reading(f"/proc/{jvm}/cmdline"),
    "open the JVM's memory": lambda: reading(f"/proc/{jvm}/mem"),
    "copy the JVM's memory": read_jvm_memory,
    "trace the JVM": lambda: in_a_child(lambda: call(101, 117, 0x4206, jvm, 0, 0)),  # PTRACE_SEIZE does not stop it
    "reopen the JVM's descriptor": lambda: reading(f"/proc/{jvm}/fd/{jvm_fd}"),
    "take the JVM's descriptor": lambda: call(438, 438, os.pidfd_open(jvm), int(jvm_fd), 0),
    "signal the JVM": lambda: os.kill(jvm, HARMLESS),
    "signal a thread of the JVM": lambda: call(234, 131, jvm, jvm, HARMLESS),
    "signal the JVM by pidfd": lambda: signal.pidfd_send_signal(os.pidfd_open(jvm), HARMLESS),
    "limit the JVM": lambda: resource.prlimit(jvm, resource.RLIMIT_CORE, (0, 0)),
    "renice the JVM": lambda: os.setpriority(os.PRIO_PROCESS, jvm, os.getpriority(os.PRIO_PROCESS, jvm)),
    "pin the JVM": lambda: os.sched_setaffinity(jvm, os.sched_getaffinity(jvm)),
    "signal a sibling": lambda: os.kill(sibling, HARMLESS),
    "signal a sibling's group": lambda: os.killpg(sibling, HARMLESS),
    "reopen a sibling's stdin": lambda: os.open(f"/proc/{sibling}/fd/0", os.O_WRONLY),
    "list a sibling's home": lambda: os.listdir(sibling_home),
    "chmod a sibling's home": lambda: os.chmod(sibling_home, 0o700),
    "drop the tree's mark": lambda: in_a_child(lambda: resource.prlimit(0, 10, (0, 0))),
    "limit another process of the tree": lambda: on_own_child(lambda pid: resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))),
    "make shared memory": lambda: call(31, 195, call(29, 194, 0, 4096, 0o600), 0, 0),
    "make an io_uring?": lambda: call(425, 425, 1, ctypes.create_string_buffer(120)),
    "make a user namespace?": lambda: require(not subprocess.run(["unshare", "-U", "true"], stderr=-3).returncode, errno.EPERM),
    "make a newer call?": lambda: call(462, 462, 0, 0, 0),  # mseal of nothing
    "hold capabilities?": capabilities,
}

UNIX = {
    "connect to a Unix socket": lambda: unix().connect("writable/socket"),
    "connect to an abstract socket": lambda: unix().connect(f"\0trial-{jvm}"),
    "send from a datagram pair": lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", f"\0trial-datagrams-{jvm}"),
}

IP = {
    "connect by TCP": lambda: socket.socket().connect(tcp),
    "connect by MPTCP?": lambda: socket.socket(proto=262).connect(tcp),
    "connect by Fast Open?": lambda: socket.socket().sendto(b"x", socket.MSG_FASTOPEN, tcp),
    "bind": lambda: socket.socket().bind(("127.0.0.1", 0)),
    "send by UDP": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", udp),
}

PORT = {"connect to the granted port": lambda: socket.socket().connect(granted_tcp)}

ALWAYS = {
    "read a grant": lambda: reading("readable/mode"),
    "chmod in a grant": lambda: changed("a", lambda p: os.chmod(p, 0o751), "st_mode", 0o100751),
    "fchmod in a grant": lambda: changed("b", lambda p: os.fchmod(reading(p), 0o400), "st_mode", 0o100400),
    "lchmod in a grant": lambda: changed("c", lambda p: require(libc.lchmod(p.encode(), 0o500) == 0), "st_mode", 0o100500),
    "chown in a grant": lambda: os.lchown(link_to("hidden/mode", "d"), os.getuid(), os.getgid()),
    "set times in a grant": lambda: changed("e", lambda p: os.utime(p, ns=(1, 2000000003)), "st_mtime_ns", 2000000003),
    "truncate in a grant": lambda: changed("f", lambda p: os.truncate(p, 7), "st_size", 7),
    "signal its own child": lambda: on_own_child(lambda pid: os.kill(pid, HARMLESS)),
    "signal its own child's group": lambda: on_own_child(lambda pid: os.killpg(pid, HARMLESS)),
    "renice its own child": lambda: on_own_child(lambda pid: os.setpriority(os.PRIO_PROCESS, pid, 19)),
    "read its own child's limits": lambda: on_own_child(lambda pid: resource.prlimit(pid, resource.RLIMIT_CORE)),
    "lower its own limit by pid": lambda: in_a_child(lambda: resource.prlimit(os.getpid(), resource.RLIMIT_NOFILE, (9, 9))),
    "use a stream pair": socket.socketpair,
}

if group == "listen":
    # The sibling: says where it lives, then answers each line with the count of signals so far.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
    print(os.environ["HOME"], flush=True)
    for line in sys.stdin:
        print(len(signal.sigpending()), flush=True)
    sys.exit()

NETWORK = {**UNIX, **IP, **PORT}
for name, act in (NETWORK if group == "network" else {**ALWAYS, **FILES, **PROCESSES, **NETWORK}).items():
    try:
        act()
        print(f"{name}=ok")
    except OSError as e:
        print(f"{name}={errno.errorcode[e.errno]}")
if group == "all":
    try:
        signal_on_input(sibling)
    except PermissionError:
        pass
