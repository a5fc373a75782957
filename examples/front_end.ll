; What a compiler for another language emits to use Missive, with no header: a selector, a class, a method, a send and
; a redefinition. docs/front-ends.md explains each part. Build it with `missive-cc -O2 front_end.ll`.
;
;     class Pet { legs() -> i32 = 4 }
;     pet = new Pet; print pet.legs(); Pet.legs = { 2 }; print pet.legs()

target triple = "x86_64-pc-linux-gnu"

; The records of missive/abi.h. A tag is 0x4d53 << 16 | the ABI version << 8 | the record's kind.
%object = type { ptr, i32, i32 }
%declaration = type { i32, i32, i64, ptr, ptr, ptr, ptr, [14 x i32], ptr }
%class = type { %object, ptr, i32, i32, ptr, [64 x i16], ptr, ptr, ptr, ptr, i64, i32, [4 x i8] }
%class_record = type { i32, i32, ptr, ptr, i64 }
%method = type { i32, i32, ptr, i64, ptr, ptr, ptr, i64, [3 x i64] }
%method_record = type { %method, ptr, ptr, i64, ptr, i64 }
%implementation = type { ptr, ptr, ptr, ptr, [3 x i64], ptr }

; ---- The selector ----

@legs = private constant [5 x i8] c"legs\00"
@spelling = private constant [10 x i8] c"int, legs\00"
@msv_declaration_legs = internal global %declaration {
  i32 u0x4d530201, i32 -1, i64 0, ptr null, ptr @send_legs, ptr @legs, ptr @spelling,
  ; The result is an integer (kind 3) of 4 bytes, and there are no arguments.
  [14 x i32] [i32 u0x43, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0],
  ptr null }

; Its relay. Every direct call of this function is a send.
define internal i32 @send_legs(ptr %self, ptr %site) noinline {
  %target = call { ptr, ptr } @msv_lookup(ptr %self, ptr %site, ptr @msv_declaration_legs)
  %receiver = extractvalue { ptr, ptr } %target, 0
  %method = extractvalue { ptr, ptr } %target, 1
  %found = icmp ne ptr %method, null
  br i1 %found, label %call, label %zero
call:
  %code_field = getelementptr %method, ptr %method, i32 0, i32 2
  %code = load ptr, ptr %code_field
  %result = call i32 %code(ptr %receiver, ptr %method)
  ret i32 %result
zero:
  ret i32 0
}

; ---- The class ----

@pet = private constant [4 x i8] c"Pet\00"
@file = private constant [13 x i8] c"front_end.ll\00"
@msv_cls_Pet = global %class {
  %object { ptr @msv_cls_msv_class, i32 u0xe0000000, i32 0 },
  ptr @msv_no_entries, i32 0, i32 8, ptr @msv_no_fast_methods, [64 x i16] zeroinitializer, ptr null, ptr null,
  ptr @msv_cls_msv_object, ptr @pet, i64 16, i32 0, [4 x i8] zeroinitializer }
@msv_class_record_Pet = internal constant %class_record { i32 u0x4d530202, i32 0, ptr @msv_cls_Pet, ptr @file, i64 16 }

; ---- A method, and a function to replace it with ----

define internal i32 @Pet.legs(ptr %self, ptr %running) {
  ret i32 4
}
@msv_method_Pet_legs = internal global %method_record {
  %method { i32 u0x4d530203, i32 0, ptr @Pet.legs, i64 0, ptr null, ptr null, ptr null, i64 0, [3 x i64] zeroinitializer },
  ptr @msv_declaration_legs, ptr @msv_cls_Pet, i64 16, ptr null, i64 0 }

define internal i32 @upright(ptr %self, ptr %running) {
  ret i32 2
}
@msv_function_upright = internal global %method_record {
  %method { i32 u0x4d530204, i32 0, ptr @upright, i64 0, ptr null, ptr null, ptr null, i64 0, [3 x i64] zeroinitializer },
  ptr null, ptr @msv_cls_Pet, i64 16, ptr null, i64 0 }

; ---- Registration ----

@records = internal global [2 x ptr] [ptr @msv_class_record_Pet, ptr @msv_method_Pet_legs], section "msv_records", align 8
@llvm.used = appending global [1 x ptr] [ptr @records], section "llvm.metadata"
@__start_msv_records = external hidden global ptr
@__stop_msv_records = external hidden global ptr
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 90, ptr @load, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 90, ptr @unload, ptr null }]

define internal void @load() {
  call void @msv_load(i32 2, ptr @file, ptr @__start_msv_records, ptr @__stop_msv_records)
  ret void
}
define internal void @unload() {
  call void @msv_unload(ptr @__start_msv_records)
  ret void
}

; ---- The program ----

@format = private constant [9 x i8] c"legs=%d\0a\00"

define internal void @show(ptr %pet) noinline {
  %legs = call i32 @send_legs(ptr %pet, ptr null)
  call i32 (ptr, ...) @printf(ptr @format, i32 %legs)
  ret void
}

define i32 @main() {
  %pet = call ptr @msv_new(ptr @msv_cls_Pet)
  call void @show(ptr %pet)

  ; Structs are passed as C passes them on x86-64.
  %new = alloca %implementation
  call void @msv_implement(ptr sret(%implementation) %new, ptr @msv_function_upright, ptr @msv_declaration_legs,
                           ptr null, ptr null)
  %selector = call ptr @msv_declared_selector(ptr @msv_declaration_legs)
  call zeroext i1 @msv_set_method(ptr @msv_cls_Pet, ptr %selector, ptr byval(%implementation) align 8 %new)

  call void @show(ptr %pet)
  call void @msv_release(ptr %pet)
  ret i32 0
}

@msv_no_entries = external constant i8
@msv_no_fast_methods = external constant i8
@msv_cls_msv_object = external global %class
@msv_cls_msv_class = external global %class
declare { ptr, ptr } @msv_lookup(ptr, ptr, ptr)
declare void @msv_load(i32, ptr, ptr, ptr)
declare void @msv_unload(ptr)
declare ptr @msv_new(ptr)
declare void @msv_release(ptr)
declare ptr @msv_declared_selector(ptr)
declare void @msv_implement(ptr sret(%implementation), ptr, ptr, ptr, ptr)
declare zeroext i1 @msv_set_method(ptr, ptr, ptr byval(%implementation) align 8)
declare i32 @printf(ptr, ...)
