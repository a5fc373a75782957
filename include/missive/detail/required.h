/* The list of a protocol's selectors, for protocol.h. */
#ifndef MISSIVE_DETAIL_REQUIRED_H
#define MISSIVE_DETAIL_REQUIRED_H

enum { MSV_MOST_REQUIRED = 32 };
#define MSV_REQUIRES(Protocol) MSV_JOIN(Protocol, _REQUIRES)

/* MSV_EACH_REQUIRED(f, Protocol, a, b) is f(selector, Protocol, a, b) for each selector. */
#define MSV_EACH_REQUIRED(f, ...) MSV_VISIT_ALL((f, __VA_ARGS__), MSV_REQUIRES(MSV_HEAD(__VA_ARGS__)))
#define MSV_VISIT_ALL(call, ...) MSV_JOIN(MSV_VISIT_, MSV_COUNT_REQUIRED(__VA_ARGS__))(call, __VA_ARGS__)
#define MSV_VISIT_1(call, selector) MSV_VISIT_(selector, MSV_UNPACK call)
#define MSV_VISIT_(...) MSV_VISIT__(__VA_ARGS__)
#define MSV_VISIT__(selector, f, ...) f(selector, __VA_ARGS__)
#define MSV_UNPACK(...) __VA_ARGS__
#define MSV_VISIT_2(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_1(call, __VA_ARGS__)
#define MSV_VISIT_3(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_2(call, __VA_ARGS__)
#define MSV_VISIT_4(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_3(call, __VA_ARGS__)
#define MSV_VISIT_5(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_4(call, __VA_ARGS__)
#define MSV_VISIT_6(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_5(call, __VA_ARGS__)
#define MSV_VISIT_7(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_6(call, __VA_ARGS__)
#define MSV_VISIT_8(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_7(call, __VA_ARGS__)
#define MSV_VISIT_9(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_8(call, __VA_ARGS__)
#define MSV_VISIT_10(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_9(call, __VA_ARGS__)
#define MSV_VISIT_11(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_10(call, __VA_ARGS__)
#define MSV_VISIT_12(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_11(call, __VA_ARGS__)
#define MSV_VISIT_13(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_12(call, __VA_ARGS__)
#define MSV_VISIT_14(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_13(call, __VA_ARGS__)
#define MSV_VISIT_15(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_14(call, __VA_ARGS__)
#define MSV_VISIT_16(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_15(call, __VA_ARGS__)
#define MSV_VISIT_17(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_16(call, __VA_ARGS__)
#define MSV_VISIT_18(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_17(call, __VA_ARGS__)
#define MSV_VISIT_19(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_18(call, __VA_ARGS__)
#define MSV_VISIT_20(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_19(call, __VA_ARGS__)
#define MSV_VISIT_21(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_20(call, __VA_ARGS__)
#define MSV_VISIT_22(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_21(call, __VA_ARGS__)
#define MSV_VISIT_23(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_22(call, __VA_ARGS__)
#define MSV_VISIT_24(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_23(call, __VA_ARGS__)
#define MSV_VISIT_25(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_24(call, __VA_ARGS__)
#define MSV_VISIT_26(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_25(call, __VA_ARGS__)
#define MSV_VISIT_27(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_26(call, __VA_ARGS__)
#define MSV_VISIT_28(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_27(call, __VA_ARGS__)
#define MSV_VISIT_29(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_28(call, __VA_ARGS__)
#define MSV_VISIT_30(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_29(call, __VA_ARGS__)
#define MSV_VISIT_31(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_30(call, __VA_ARGS__)
#define MSV_VISIT_32(call, first, ...) MSV_VISIT_1(call, first) MSV_VISIT_31(call, __VA_ARGS__)
#define MSV_VISIT_33(call, first, ...) MSV_VISIT_1(call, first) /* too many: MSV_PROTOCOL says so */

/* The 33rd item is a name if the list is too long, and otherwise a length in parentheses. */
#define MSV_COUNT_REQUIRED(...)                                                                                   \
    MSV_COUNT_AT(__VA_ARGS__, (32), (31), (30), (29), (28), (27), (26), (25), (24), (23), (22), (21), (20), (19), \
                 (18), (17), (16), (15), (14), (13), (12), (11), (10), (9), (8), (7), (6), (5), (4), (3), (2), (1), ~)
#define MSV_COUNT_AT(s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11, s12, s13, s14, s15, s16, s17, s18, s19, s20, s21, \
                     s22, s23, s24, s25, s26, s27, s28, s29, s30, s31, s32, count, ...)                              \
    MSV_SECOND(MSV_COUNT_IN count, 33, ~)
#define MSV_COUNT_IN(count) ~, count

#endif
