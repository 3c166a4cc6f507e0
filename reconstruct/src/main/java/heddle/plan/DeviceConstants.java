package heddle.plan;

import heddle.diagnostic.Refusal;
import heddle.ir.Routine;
import heddle.verdict.Study;
import java.util.List;

/** Finds the globals that a device needs for functions which no planned kernel calls. */
public final class DeviceConstants {
  private DeviceConstants() {}

  /**
   * The global constants that a function names. Refuses one that a planned kernel couldn't call.
   *
   * @param study any of the calling function's
   */
  public static List<Kernel.Constant> of(Routine callee, Study study, boolean openAcc)
      throws Refusal {
    DeviceCallees callees =
        new DeviceCallees(study, openAcc ? Profile.OPENACC_DEVICE : Profile.OPENMP_DEVICE);
    callees.check(callee);
    return callees.constants();
  }
}
