/* LLVM's C++ ABI changes with each major version, so in any other the plugin would crash while it is being loaded.
 * This check runs before the plugin's C++ constructors, and calls only LLVM's stable C interface. */
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <unistd.h>

extern void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) __attribute__((weak)); /* from 16 */

__attribute__((constructor(101))) static void check_llvm_version(void) {
    unsigned major = 0;
    char host[32] = "15 or older";
    if (LLVMGetVersion) {
        LLVMGetVersion(&major, NULL, NULL);
        (void)snprintf(host, sizeof host, "%u", major);
    }
    if (major == LLVM_VERSION_MAJOR)
        return;
    (void)fprintf(
        stderr, "error: MissivePass.so was built for LLVM %d, but was loaded by LLVM %s; use clang-%d or missive-cc\n",
        LLVM_VERSION_MAJOR, host, LLVM_VERSION_MAJOR);
    _exit(1);
}
