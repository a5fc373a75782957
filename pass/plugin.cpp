// The plugin's entry point.
#include "pass.h"

#include <llvm/Config/llvm-config.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    llvm::PassPluginLibraryInfo info{};
    info.APIVersion = LLVM_PLUGIN_API_VERSION;
    info.PluginName = "Missive";
    info.PluginVersion = MISSIVE_VERSION;
    info.RegisterPassBuilderCallbacks = [](llvm::PassBuilder &builder) { bridge_register(&builder, missive_run); };
    return info;
}
