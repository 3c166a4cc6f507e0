/**
 * CUDA. A plan is first written as a sketch, in which the front end finds what each kernel needs.
 * With that, its kernels are written out, and its regions become calls. Uses {@code heddle.emit}.
 */
@NullMarked
package heddle.emit.cuda;

import org.jspecify.annotations.NullMarked;
