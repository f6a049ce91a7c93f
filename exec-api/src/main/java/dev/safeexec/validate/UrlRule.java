package dev.safeexec.validate;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.net.HostAndPort;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An absolute URL with one of the listed schemes. */
final class UrlRule extends Rule {
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*");

  /** git decodes the user name before it hands it to ssh or to a credential helper. */
  private static final Pattern UNSAFE_USER =
      Pattern.compile("^-|^%2[dD]|%[01]\\p{XDigit}|%7[fF]|@");

  private static final CharMatcher BRACKET = CharMatcher.anyOf("[]");

  private final Set<String> schemes;

  UrlRule(List<String> schemes) {
    super("url(" + String.join(", ", schemes) + ")", 8192, /* leadingDash= */ false);
    if (schemes.isEmpty() || !schemes.stream().allMatch(SCHEME.asMatchPredicate())) {
      throw new IllegalArgumentException("url() needs one or more schemes, such as \"https\".");
    }
    this.schemes = schemes.stream().map(Ascii::toLowerCase).collect(Collectors.toUnmodifiableSet());
  }

  @Override
  String accept(String value) {
    URI url;
    try {
      url = new URI(value);
    } catch (URISyntaxException quotesTheValue) {
      throw refused(Math.max(0, quotesTheValue.getIndex()), "does not fit the syntax of a URL");
    }
    String scheme = url.isAbsolute() ? Ascii.toLowerCase(url.getScheme()) : "";
    if (!schemes.contains(scheme)) {
      throw refused("it does not start with a listed scheme");
    }
    String authority = url.getRawAuthority();
    if (authority != null) {
      checkAuthority(authority, scheme.length() + "://".length());
    } else if (url.isOpaque() || !scheme.equals("file")) {
      throw refused("it has no host");
    }
    refuseBracketsOutsideHost(value, url);
    return value;
  }

  /**
   * {@link URI} lets them pass, unlike RFC 3986, and curl makes 200 requests of {@code [1-200]}.
   */
  private void refuseBracketsOutsideHost(String value, URI url) {
    String host = url.getHost();
    // URI itself refuses a bracket in the user name before such a host.
    int from = host != null && host.startsWith("[") ? value.indexOf(']') + 1 : 0;
    int index = BRACKET.indexIn(value, from);
    if (index >= 0) {
      throw refused(index, "is a square bracket outside an IPv6 host. Write it as %5B or %5D");
    }
  }

  /** {@link URI} gives up on a host with an underscore or in another script, so we split here. */
  private void checkAuthority(String authority, int start) {
    int at = authority.lastIndexOf('@');
    if (at >= 0 && UNSAFE_USER.matcher(authority).region(0, at).find()) {
      throw refused(start, "starts a user name with a leading dash, an at sign or a control code");
    }
    try {
      String hostAndPort = authority.substring(at + 1);
      String host = HostAndPort.fromString(hostAndPort).requireBracketsForIPv6().getHost();
      HostRule.INSTANCE.check(host);
    } catch (IllegalArgumentException mayQuoteTheValue) {
      throw refused(start + at + 1, "does not start a valid host and port");
    }
  }
}
