/** What Heddle concludes about small functions, and how it writes that. Nothing here is run. */
package heddle.analysis;
