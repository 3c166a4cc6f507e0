package heddle.clang;

/**
 * A byte of one of the files that a translation unit reads.
 *
 * @param file identifies the file while the unit is open; 0 for the command line and pasted tokens
 */
record Place(long file, int offset) {
  /** The place of a token that Heddle makes as it expands a macro. */
  static final Place NOWHERE = new Place(0, -1);
}
