package dev.safeexec.fork;

/** A channel has come to its end without any failure, so nothing can be sent or received. */
public final class ChannelClosedException extends ForkException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception that says which side ended. */
  public ChannelClosedException(String message) {
    super(message);
  }
}
