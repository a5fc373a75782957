/* An NSInvocation that is made once, and a send to forwardInvocation:. */
#include "messages.h"
#ifdef __OBJC__
#include <Foundation/Foundation.h>
// clang-format off

enum { FIRST_ARGUMENT = 2, STEPS_FOR_A_POOL = 256 };

@interface Adder : NSObject {
@public
    long start;
}
- (long)add:(long)number;
- (double)weigh:(double)weight count:(int)count extra:(const long *)extra;
@end

@implementation Adder
- (long)add:(long)number { return add_body(start, number); }
- (double)weigh:(double)weight count:(int)count extra:(const long *)extra { return weigh_body(weight, count, extra); }
@end

static NSMethodSignature *adding, *weighing;

@interface Proxy : NSProxy
@end

@implementation Proxy
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return sel_isEqual(selector, @selector(add:)) ? adding : weighing;
}

- (void)forwardInvocation:(NSInvocation *)invocation {
    if (sel_isEqual([invocation selector], @selector(add:))) {
        long number;
        [invocation getArgument:&number atIndex:FIRST_ARGUMENT];
        long result = add_body(BASE, number);
        [invocation setReturnValue:&result];
        return;
    }
    double weight;
    int count;
    const long *extra;
    [invocation getArgument:&weight atIndex:FIRST_ARGUMENT];
    [invocation getArgument:&count atIndex:FIRST_ARGUMENT + 1];
    [invocation getArgument:&extra atIndex:FIRST_ARGUMENT + 2];
    double result = weigh_body(weight, count, extra);
    [invocation setReturnValue:&result];
}
@end

static Adder *adder, *proxy;
static NSAutoreleasePool *pool;

void set_up_receivers(void) {
    [NSAutoreleasePool new];
    adder = [Adder new];
    adder->start = BASE;
    proxy = (Adder *)[Proxy alloc];
    adding = [[adder methodSignatureForSelector:@selector(add:)] retain];
    weighing = [[adder methodSignatureForSelector:@selector(weigh:count:extra:)] retain];
    pool = [NSAutoreleasePool new];
}

/* Each forwarded send leaves objects in the pool. */
static inline void drain_if_due(long step) {
    if (step % STEPS_FOR_A_POOL == 0)
        [pool emptyPool];
}

static NSInvocation *invocation_of(NSMethodSignature *signature, SEL selector) {
    NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:signature];
    [invocation setTarget:adder];
    [invocation setSelector:selector];
    return invocation;
}

uint64_t run_add(Way way, long steps) {
    uint64_t sum = 0;
    if (way == TO_PROXY) {
        for (long step = 0; step < steps; drain_if_due(++step))
            sum += [proxy add:step];
        return sum;
    }
    NSInvocation *invocation = invocation_of(adding, @selector(add:));
    for (long step = 0; step < steps; step++) {
        long result;
        [invocation setArgument:&step atIndex:FIRST_ARGUMENT];
        [invocation invoke];
        [invocation getReturnValue:&result];
        sum += result;
    }
    return sum;
}

uint64_t run_weigh(Way way, long steps) {
    static const long extra = BASE;
    uint64_t sum = 0;
    if (way == TO_PROXY) {
        for (long step = 0; step < steps; drain_if_due(++step))
            sum += (long)[proxy weigh:0.5 count:(int)step extra:&extra];
        return sum;
    }
    NSInvocation *invocation = invocation_of(weighing, @selector(weigh:count:extra:));
    double weight = 0.5;
    const long *address = &extra;
    [invocation setArgument:&weight atIndex:FIRST_ARGUMENT];
    [invocation setArgument:&address atIndex:FIRST_ARGUMENT + 2];
    for (long step = 0; step < steps; step++) {
        int count = (int)step;
        double result;
        [invocation setArgument:&count atIndex:FIRST_ARGUMENT + 1];
        [invocation invoke];
        [invocation getReturnValue:&result];
        sum += (long)result;
    }
    return sum;
}

// clang-format on
#endif
