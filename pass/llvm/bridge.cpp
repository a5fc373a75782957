// Wrappers for what llvm-c lacks.
#include "bridge.h"

#include <deque>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

struct bridge_pipeline {
    FunctionAnalysisManager &analyses;
    StringMap<FunctionPassManager> parsed;
};
struct bridge_map : DenseMap<const void *, void *> {};
struct bridge_arena {
    BumpPtrAllocator memory;
    std::deque<bridge_map> maps;
};

namespace {

constexpr const char *PassName = "missive";

#define OPTION_OBJECT(id, name, help) cl::list<std::string>("missive-" name, cl::desc(help)),
cl::list<std::string> Options[] = {MISSIVE_OPTIONS(OPTION_OBJECT)};

struct MissivePass : PassInfoMixin<MissivePass> {
    bridge_pass *pass;
    pipeline_point point;
    MissivePass(bridge_pass *pass, pipeline_point point) : pass(pass), point(point) {}
    static bool isRequired() { return true; }
    PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const {
        bridge_pipeline pipeline{analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager(), {}};
        return pass(wrap(&module), &pipeline, point) ? PreservedAnalyses::none() : PreservedAnalyses::all();
    }
};

auto runAt(bridge_pass *pass, pipeline_point point) {
    return [=](ModulePassManager &passes, auto...) { passes.addPass(MissivePass(pass, point)); };
}

} // namespace

void bridge_register(void *pass_builder, bridge_pass *pass) {
    auto &builder = *static_cast<PassBuilder *>(pass_builder);
    // ThinLTO's back ends have the compiler's extension points, all but the first.
    auto hasStart = std::make_shared<bool>(false);
    builder.registerPipelineStartEPCallback([=](ModulePassManager &passes, auto...) {
        *hasStart = true;
        passes.addPass(MissivePass(pass, AT_START));
    });
    builder.registerPipelineEarlySimplificationEPCallback([=](ModulePassManager &passes, auto...) {
        if (!*hasStart)
            passes.addPass(MissivePass(pass, AT_THIN_START));
    });
    builder.registerOptimizerEarlyEPCallback([=](ModulePassManager &passes, auto...) {
        passes.addPass(MissivePass(pass, *hasStart ? AT_EARLY : AT_THIN_EARLY));
    });
    builder.registerOptimizerLastEPCallback([=](ModulePassManager &passes, auto...) {
        passes.addPass(MissivePass(pass, *hasStart ? AT_LAST : AT_THIN_LAST));
    });
    builder.registerFullLinkTimeOptimizationEarlyEPCallback(runAt(pass, AT_LINK_EARLY));
    builder.registerFullLinkTimeOptimizationLastEPCallback(runAt(pass, AT_LINK_LAST));
    builder.registerPipelineParsingCallback(
        [pass](StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
            if (name == PassName)
                passes.addPass(MissivePass(pass, AT_ONCE));
            return name == PassName;
        });
}

const char *bridge_option(option_id option, size_t occurrence) {
    return occurrence < Options[option].size() ? Options[option][occurrence].c_str() : nullptr;
}

bridge_arena *bridge_new_arena() { return new bridge_arena; }
void bridge_free_arena(bridge_arena *arena) { delete arena; }
void *bridge_allocate(bridge_arena *arena, size_t size) {
    return memset(arena->memory.Allocate(size, alignof(max_align_t)), 0, size);
}
bridge_map *bridge_new_map(bridge_arena *arena) { return &arena->maps.emplace_back(); }
void *bridge_get(const bridge_map *map, const void *key) { return map->lookup(key); }
void bridge_put(bridge_map *map, const void *key, void *value) { (*map)[key] = value; }

bool bridge_wants_remarks(LLVMValueRef at) {
    LLVMContext &context = unwrap(at)->getContext();
    return context.getLLVMRemarkStreamer() || context.getDiagHandlerPtr()->isAnyRemarkEnabled(PassName);
}

void bridge_remark(LLVMValueRef at, bool passed, const char *name, const char *text) {
    auto *instruction = unwrap<Instruction>(at);
    if (passed)
        instruction->getContext().diagnose(OptimizationRemark(PassName, name, instruction) << text);
    else
        instruction->getContext().diagnose(OptimizationRemarkMissed(PassName, name, instruction) << text);
}

void bridge_diagnose(LLVMModuleRef module, bool is_error, const char *text) {
    unwrap(module)->getContext().diagnose(DiagnosticInfoPGOProfile(nullptr, text, is_error ? DS_Error : DS_Warning));
}

LLVMValueRef bridge_read_initializer(LLVMValueRef global, uint64_t offset, LLVMTypeRef type) {
    auto *variable = dyn_cast_or_null<GlobalVariable>(unwrap(global));
    if (!variable || !variable->hasInitializer())
        return nullptr;
    return wrap(ConstantFoldLoadFromConst(variable->getInitializer(), unwrap(type), APInt(64, offset),
                                          variable->getParent()->getDataLayout()));
}

const char *bridge_string(bridge_arena *arena, LLVMValueRef pointer) {
    StringRef text;
    if (!pointer || !getConstantStringInfo(unwrap(pointer), text))
        return nullptr;
    return static_cast<char *>(memcpy(bridge_allocate(arena, text.size() + 1), text.data(), text.size()));
}

LLVMValueRef bridge_strip_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset) {
    return wrap(GetPointerBaseWithConstantOffset(unwrap(pointer), *offset, unwrap(module)->getDataLayout()));
}

bool bridge_is_interposable(LLVMValueRef global) { return unwrap<GlobalValue>(global)->isInterposable(); }

void bridge_retain(LLVMValueRef global) {
    appendToUsed(*unwrap<GlobalValue>(global)->getParent(), unwrap<GlobalValue>(global));
}

void bridge_keep_symbols(LLVMModuleRef module, LLVMValueRef *globals, size_t count) {
    appendToCompilerUsed(*unwrap(module), ArrayRef(unwrap<GlobalValue>(globals, count), count));
}

bool bridge_same_code(LLVMValueRef function, LLVMValueRef other) {
    GlobalNumberState numbers;
    return FunctionComparator(unwrap<Function>(function), unwrap<Function>(other), &numbers).compare() == 0;
}

bool bridge_same_attributes(LLVMValueRef function, LLVMValueRef other) {
    return unwrap<Function>(function)->getAttributes() == unwrap<Function>(other)->getAttributes();
}

void bridge_make_marker(LLVMValueRef function) {
    auto *marker = unwrap<Function>(function);
    marker->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() | MemoryEffects::argMemOnly(ModRefInfo::Ref));
    for (auto kind : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoFree, Attribute::NoMerge})
        marker->addFnAttr(kind);
}

bool bridge_reads_and_writes(LLVMValueRef call) {
    return !unwrap<CallBase>(call)->onlyReadsMemory() && !unwrap<CallBase>(call)->onlyWritesMemory();
}

bool bridge_has_attribute(LLVMValueRef call, const char *name) {
    return unwrap<CallBase>(call)->hasFnAttr(Attribute::getAttrKindFromName(name));
}

bool bridge_is_atomic_or_volatile(LLVMValueRef instruction) {
    return unwrap<Instruction>(instruction)->isAtomic() || unwrap<Instruction>(instruction)->isVolatile();
}

bool bridge_must_tail_call(LLVMValueRef call) { return unwrap<CallBase>(call)->isMustTailCall(); }

bool bridge_same_operation(LLVMValueRef instruction, LLVMValueRef other) {
    auto *first = unwrap<Instruction>(instruction), *second = unwrap<Instruction>(other);
    return first->isSameOperationAs(second) && first->hasSameSubclassOptionalData(second);
}

LLVMBasicBlockRef bridge_split_before(LLVMValueRef instruction) {
    auto *first = unwrap<Instruction>(instruction);
    return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMBasicBlockRef bridge_split_normal_edge(LLVMValueRef invoke) {
    auto *call = unwrap<InvokeInst>(invoke);
    BasicBlock *next = call->getNormalDest();
    BasicBlock *middle = BasicBlock::Create(call->getContext(), "", call->getFunction(), next);
    BranchInst::Create(next, middle)->setDebugLoc(call->getDebugLoc());
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the block owns the branch
    next->replacePhiUsesWith(call->getParent(), middle);
    call->setNormalDest(middle);
    return wrap(middle);
}

LLVMBasicBlockRef bridge_clone_block(LLVMBasicBlockRef block) {
    ValueToValueMapTy clones;
    SmallVector<BasicBlock *, 1> clone{CloneBasicBlock(unwrap(block), clones, "", unwrap(block)->getParent())};
    remapInstructionsInBlocks(clone, clones);
    for (PHINode &phi : clone[0]->phis())
        while (phi.getNumIncomingValues())
            phi.removeIncomingValue(phi.getNumIncomingValues() - 1, false);
    return wrap(clone[0]);
}

void bridge_remove_incoming(LLVMBasicBlockRef block, LLVMBasicBlockRef predecessor) {
    for (PHINode &phi : unwrap(block)->phis())
        phi.removeIncomingValue(unwrap(predecessor), false);
}

void bridge_join_definitions(LLVMValueRef original, LLVMValueRef clone) {
    auto *first = unwrap<Instruction>(original), *second = unwrap<Instruction>(clone);
    SmallVector<Use *> uses;
    for (Use &use : first->uses())
        if (isa<PHINode>(use.getUser()) || cast<Instruction>(use.getUser())->getParent() != first->getParent())
            uses.push_back(&use);
    if (uses.empty())
        return;
    SSAUpdater updater;
    updater.Initialize(first->getType(), first->getName());
    updater.AddAvailableValue(first->getParent(), first);
    updater.AddAvailableValue(second->getParent(), second);
    for (Use *use : uses)
        updater.RewriteUse(*use);
}

size_t bridge_reverse_postorder(LLVMValueRef function, LLVMBasicBlockRef *blocks) {
    size_t count = 0;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(unwrap<Function>(function)))
        blocks[count++] = wrap(block);
    return count;
}

bool bridge_dominates(bridge_pipeline *pipeline, LLVMValueRef first, LLVMValueRef second) {
    auto *later = unwrap<Instruction>(second);
    return pipeline->analyses.getResult<DominatorTreeAnalysis>(*later->getFunction()).dominates(unwrap(first), later);
}

bool bridge_is_unwritten(bridge_pipeline *pipeline, LLVMValueRef since, LLVMValueRef load) {
    auto *later = unwrap<Instruction>(load);
    MemorySSA &memory = pipeline->analyses.getResult<MemorySSAAnalysis>(*later->getFunction()).getMSSA();
    // The walker would need a vtable that other versions lack, and so hide version.c's error.
    memory.ensureOptimizedUses();
    MemoryUseOrDef *earlier = memory.getMemoryAccess(unwrap<Instruction>(since)), *read = memory.getMemoryAccess(later);
    return earlier && read && memory.dominates(read->getDefiningAccess(), earlier);
}

unsigned bridge_loop_depth(bridge_pipeline *pipeline, LLVMBasicBlockRef block) {
    return pipeline->analyses.getResult<LoopAnalysis>(*unwrap(block)->getParent()).getLoopDepth(unwrap(block));
}

double bridge_runs_per_call(bridge_pipeline *pipeline, LLVMBasicBlockRef block) {
    Function &function = *unwrap(block)->getParent();
    auto &frequencies = pipeline->analyses.getResult<BlockFrequencyAnalysis>(function);
    return static_cast<double>(frequencies.getBlockFreq(unwrap(block)).getFrequency()) /
           static_cast<double>(frequencies.getBlockFreq(&function.getEntryBlock()).getFrequency());
}

int64_t bridge_entry_count(LLVMValueRef function) {
    auto count = unwrap<Function>(function)->getEntryCount();
    return count ? static_cast<int64_t>(count->getCount()) : -1;
}

void bridge_forget_analyses(bridge_pipeline *pipeline, LLVMValueRef function) {
    pipeline->analyses.clear(*unwrap<Function>(function), "");
}

void bridge_run_passes(bridge_pipeline *pipeline, LLVMValueRef function, const char *passes) {
    auto [entry, is_new] = pipeline->parsed.try_emplace(passes);
    if (is_new)
        cantFail(PassBuilder().parsePassPipeline(entry->second, passes));
    bridge_forget_analyses(pipeline, function);
    entry->second.run(*unwrap<Function>(function), pipeline->analyses);
}

LLVMValueRef bridge_clone_function(LLVMValueRef function) {
    ValueToValueMapTy clones;
    return wrap(CloneFunction(unwrap<Function>(function), clones));
}

bool bridge_are_compatible(bridge_pipeline *pipeline, LLVMValueRef caller, LLVMValueRef callee) {
    auto *outer = unwrap<Function>(caller), *inner = unwrap<Function>(callee);
    return pipeline->analyses.getResult<TargetIRAnalysis>(*inner).areInlineCompatible(outer, inner) &&
           AttributeFuncs::areInlineCompatible(*outer, *inner);
}

bool bridge_promote_call(LLVMValueRef call, LLVMValueRef callee, unsigned odds) {
    if (!isLegalToPromote(*unwrap<CallBase>(call), unwrap<Function>(callee)))
        return false;
    MDNode *weights = MDBuilder(unwrap(call)->getContext()).createBranchWeights(odds, 1);
    promoteCallWithIfThenElse(*unwrap<CallBase>(call), unwrap<Function>(callee), weights);
    return true;
}

bool bridge_inline(bridge_pipeline *pipeline, LLVMValueRef call, void (*report)(void *, LLVMValueRef), void *data) {
    auto *site = unwrap<CallBase>(call);
    Function *callee = site->getCalledFunction();
    auto libraryOf = [&](Function &function) -> const TargetLibraryInfo & {
        return pipeline->analyses.getResult<TargetLibraryAnalysis>(function);
    };
    auto decision = getAttributeBasedInliningDecision(
        *site, callee, pipeline->analyses.getResult<TargetIRAnalysis>(*callee), libraryOf);
    InlineFunctionInfo info;
    if ((decision && !decision->isSuccess()) || !isInlineViable(*callee).isSuccess() ||
        !InlineFunction(*site, info, /*MergeAttributes=*/true).isSuccess())
        return false;
    if (report)
        for (CallBase *inner : info.InlinedCallSites)
            report(data, wrap(inner));
    return true;
}
