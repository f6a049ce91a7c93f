package dev.safeexec.validate;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;

/** A DNS name or an IP address, judged by its form alone. */
final class HostRule extends Rule {
  static final HostRule INSTANCE = new HostRule();

  private HostRule() {
    super("host()", 254, /* leadingDash= */ false);
  }

  @Override
  String accept(String value) {
    refuseEmpty(value);
    // Guava lets any character past ASCII into a name, and an IPv6 zone is not parsed at all.
    for (int i = 0; i < value.length(); i = value.offsetByCodePoints(i, 1)) {
      if (!mayBeInHost(value.codePointAt(i))) {
        throw refused(i, "is not a letter, a digit or one of . - _ : %");
      }
    }
    // Guava knows of zones only since version 30.
    int zone = value.indexOf('%');
    boolean address =
        CharMatcher.ascii().matchesAllOf(value)
            && InetAddresses.isInetAddress(zone < 0 ? value : value.substring(0, zone))
            && (zone < 0 || value.lastIndexOf(':', zone) >= 0);
    if (!address && !InternetDomainName.isValid(value)) {
      throw refused("it is neither a DNS name nor an IP address. A port is not part of a host");
    }
    return value;
  }

  private static boolean mayBeInHost(int c) {
    int type = Character.getType(c);
    return Character.isLetterOrDigit(c)
        || type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK
        || ".-_:%".indexOf(c) >= 0;
  }
}
