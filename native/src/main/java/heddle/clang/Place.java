package heddle.clang;

/**
 * A byte of one of the files that a translation unit reads.
 *
 * @param file identifies the file while the unit is open; 0 for the command line and pasted tokens
 */
record Place(long file, int offset) {}
