/**
 * Internal. Reads what a project says about itself: {@code heddle.toml}, {@code
 * compile_commands.json} and response files. Gives the values of {@code heddle.api}, and compiles
 * nothing.
 */
@NullMarked
package heddle.project;

import org.jspecify.annotations.NullMarked;
