// Wrappers for reading IR from text, and for copying it from one module to another.
#include "transfer.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace {

Type *literalType(Type *type) {
    SmallVector<Type *> parts;
    for (Type *part : type->subtypes())
        parts.push_back(literalType(part));
    if (auto *structure = dyn_cast<StructType>(type))
        return StructType::get(type->getContext(), parts, structure->isPacked());
    if (auto *function = dyn_cast<FunctionType>(type))
        return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
    return type->isArrayTy() ? ArrayType::get(parts[0], type->getArrayNumElements()) : type;
}

struct Copier final : ValueMapTypeRemapper, ValueMaterializer {
    const bridge_map *globals;
    ValueToValueMapTy copies;
    ValueMapper mapper{copies, RF_NoModuleLevelChanges, this, this};
    explicit Copier(const bridge_map *globals) : globals(globals) {}
    Type *remapType(Type *type) override { return literalType(type); }
    Value *materialize(Value *value) override { return static_cast<Value *>(bridge_get(globals, value)); }
};

} // namespace

LLVMModuleRef bridge_parse(LLVMContextRef reference, const char *text) {
    LLVMContext &context = *unwrap(reference);
    bool discardsNames = context.shouldDiscardValueNames();
    context.setDiscardValueNames(false); // or the parser refuses
    SMDiagnostic problem;
    std::unique_ptr<Module> module = parseAssemblyString(text, problem, context);
    context.setDiscardValueNames(discardsNames);
    return module && !verifyModule(*module) ? wrap(module.release()) : nullptr;
}

LLVMValueRef bridge_find_symbol(LLVMModuleRef module, const char *name) {
    return wrap(unwrap(module)->getNamedValue(name));
}

bool bridge_constant_offset(LLVMModuleRef module, LLVMValueRef getelementptr, int64_t *offset) {
    APInt sum(64, 0);
    if (!unwrap<GetElementPtrInst>(getelementptr)->accumulateConstantOffset(unwrap(module)->getDataLayout(), sum))
        return false;
    *offset = sum.getSExtValue();
    return true;
}

bool bridge_knows_processor(LLVMModuleRef module, const char *name) {
    const auto &triple = unwrap(module)->getTargetTriple();
    std::string problem;
    const Target *target = TargetRegistry::lookupTarget(triple, problem);
    std::unique_ptr<MCSubtargetInfo> subtargets(target ? target->createMCSubtargetInfo(triple, "", "") : nullptr);
    return subtargets && subtargets->isCPUStringValid(name);
}

bool bridge_may_capture(LLVMValueRef call, unsigned argument) {
    return !unwrap<CallBase>(call)->doesNotCapture(argument);
}

LLVMTypeRef bridge_literal_type(LLVMTypeRef type) { return wrap(literalType(unwrap(type))); }

void bridge_copy_attributes(LLVMValueRef to_function, LLVMValueRef from_function) {
    auto *to = unwrap<Function>(to_function), *from = unwrap<Function>(from_function);
    AttributeList all = from->getAttributes();
    for (unsigned index : from->getAttributes().indexes())
        for (Attribute each : from->getAttributes().getAttributes(index))
            if (each.isTypeAttribute())
                all = all.replaceAttributeTypeAtIndex(to->getContext(), index, each.getKindAsEnum(),
                                                      literalType(each.getValueAsType()));
    to->setAttributes(all);
    to->setCallingConv(from->getCallingConv());
}

void bridge_copy_body(LLVMValueRef to_function, LLVMValueRef from_function, const bridge_map *globals) {
    auto *to = unwrap<Function>(to_function), *from = unwrap<Function>(from_function);
    Copier copier(globals);
    for (Argument &parameter : from->args())
        copier.copies[&parameter] = to->getArg(parameter.getArgNo());
    for (BasicBlock &block : *from) {
        BasicBlock *blockCopy = BasicBlock::Create(to->getContext(), "", to);
        copier.copies[&block] = blockCopy;
        for (Instruction &instruction : block) {
            if (isa<DbgInfoIntrinsic>(instruction))
                continue;
            Instruction *copy = instruction.clone();
            copy->setDebugLoc({});
            copy->setMetadata(LLVMContext::MD_loop, nullptr); // it holds debug locations
            copy->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
            copy->insertInto(blockCopy, blockCopy->end());
            copier.copies[&instruction] = copy;
        }
    }
    for (BasicBlock &block : *to)
        for (Instruction &copy : block)
            copier.mapper.remapInstruction(copy);
}

LLVMValueRef bridge_copy_constant(LLVMValueRef constant, const bridge_map *globals) {
    return wrap(Copier(globals).mapper.mapConstant(*unwrap<Constant>(constant)));
}

void bridge_set_call_type(LLVMValueRef call, LLVMTypeRef function_type) {
    unwrap<CallBase>(call)->mutateFunctionType(unwrap<FunctionType>(function_type));
}

void bridge_keep_metadata(LLVMValueRef instruction, const char *const *kinds) {
    SmallVector<unsigned> numbers;
    for (; *kinds; kinds++)
        numbers.push_back(unwrap(instruction)->getContext().getMDKindID(*kinds));
    unwrap<Instruction>(instruction)->dropUnknownNonDebugMetadata(numbers);
}

void bridge_drop_contents(LLVMValueRef global) {
    if (auto *function = dyn_cast<Function>(unwrap(global)))
        return function->deleteBody();
    unwrap<GlobalVariable>(global)->setInitializer(nullptr);
}
