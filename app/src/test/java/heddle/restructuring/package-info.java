/** Nests that get a new order, built and run beside their originals. */
package heddle.restructuring;
