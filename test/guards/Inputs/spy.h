/* Counts the calls of a method, by swapping its code behind the runtime's back. A send that runs an inlined body or touches
 * a field does not notice; one that goes through a way, the probe, the relay or msv_lookup does. */
#include <missive.h>

static long spied_calls;

static inline long spy(void *self, const msv_method *method) {
    (void)self, (void)method;
    spied_calls++;
    return 0;
}

static inline msv_method_record *record_for(msv_class *cls, const msv_selector *selector) {
    return (msv_method_record *)msv_get_method(cls, selector).function;
}

static inline void spy_on(msv_class *cls, const msv_selector *selector) {
    record_for(cls, selector)->method.code = (msv_code)spy;
}

static inline int near_guards_in_use(const msv_class *cls) {
    int count = 0;
    for (int i = 0; i < MSV_NEAR_GUARDS; i++)
        count += cls->near_guards[i] != 0;
    return count;
}
