package heddle.loops;

import java.util.SortedMap;
import java.util.TreeMap;

/** The registers at one point of a routine. One that isn't listed still has its first value. */
record State(Reach reach, SortedMap<Integer, Value> registers) {
  State copy(Reach by) {
    return new State(by, new TreeMap<>(registers));
  }
}
