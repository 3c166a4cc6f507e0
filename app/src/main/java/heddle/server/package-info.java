/**
 * The web page and its HTTP API. Internal; the routes under {@code /api/v1} are public.
 *
 * <p>Requests come in as JSON and reach the analysis only through {@code heddle.api}. Nothing that
 * a request brings outlives its answer.
 */
@NullMarked
package heddle.server;

import org.jspecify.annotations.NullMarked;
