/**
 * Programs on which a careless directive, guard or transfer goes wrong. Each test builds and runs
 * the output and compares results, so it holds whether Heddle annotates a loop or leaves it alone.
 */
package heddle.traps;
