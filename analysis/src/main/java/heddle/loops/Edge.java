package heddle.loops;

/** Control passing from one block to another. */
record Edge(int from, int to, State state) {}
