/* A correct file, and one mistake for each macro that compile.test defines. */
#include <missive.h>

MSV_SELECTOR(double, area);
MSV_SELECTOR(void, move, double, double);
MSV_SELECTOR(void, label, const char *);
MSV_CONST_SELECTOR(int, sides);
typedef struct {
    msv_object base;
} Shape;
typedef struct {
    Shape base;
    int visits;
} Circle;
typedef struct {
    long first;
    Shape base;
} Late;
MSV_DECLARE_CLASS(Shape);
MSV_DECLARE_CLASS(Circle);
MSV_FUNCTION(Circle, int, whole) { return 1; }

#if defined(UNKNOWN_METHOD)
MSV_METHOD(Circle, double, aera) { return 0; }
#elif defined(WRONG_RESULT)
MSV_METHOD(Circle, float, area) { return 0; }
#elif defined(WRONG_PARAMETER)
MSV_METHOD(Circle, void, move, double dx, int dy) {}
#elif defined(PARENT_NOT_FIRST)
MSV_DEFINE_CLASS(Late, Shape);
#elif defined(WRONG_PARENT)
MSV_DEFINE_CLASS(Circle, msv_object);
#elif defined(FAST_INDEX_TOO_HIGH)
MSV_FAST_SELECTOR(16, long, size);
#elif defined(FAST_INDEX_NEGATIVE)
MSV_FAST_SELECTOR(-1, long, size);
#elif defined(THIRTEEN_ARGUMENTS)
MSV_SELECTOR(void, crowd, int, int, int, int, int, int, int, int, int, int, int, int, int);
#elif defined(VARIADIC)
MSV_SELECTOR(void, print, const char *, ...);
#elif defined(OTHER_ARGUMENT)
MSV_SELECTOR(void, move, double, float);
#elif defined(MORE_ARGUMENTS)
MSV_SELECTOR(void, move, double, double, double);
#elif defined(OTHER_RESULT)
MSV_SELECTOR(int, area);
#elif defined(OTHER_ENTRY)
MSV_FAST_SELECTOR(1, double, area);
#elif defined(CONST_SELF_CHANGED)
MSV_METHOD(Circle, int, sides) { return self->visits++; }
#elif defined(SUPER_INITIALISE)
MSV_CLASS_METHOD(Circle, void, msv_initialise) { MSV_SUPER(msv_initialise); }
#elif defined(SUPER_DEALLOC)
MSV_METHOD(Circle, void, dealloc) { MSV_SUPER(dealloc); }
#endif

void use(Circle *self, MSV_CACHE(move) * cache) {
    MSV_SEND_CACHED(self, cache, move, 1, 2);
    MSV_SEND((const Circle *)self, sides);
#if defined(UNKNOWN_SELECTOR)
    MSV_SEND(self, aera);
#elif defined(UNKNOWN_OPTIONAL)
    MSV_TRY_SEND(self, aera);
#elif defined(UNKNOWN_WITH_DEFAULT)
    MSV_SEND_OR(0, self, aera);
#elif defined(UNKNOWN_REPLACED)
    MSV_SET_METHOD(MSV_CLASS(Circle), aera, whole);
#elif defined(UNKNOWN_AS_VALUE)
    msv_selector_name(MSV_SELECTOR_OF(aera));
#elif defined(UNKNOWN_QUESTION)
    (void)MSV_RESPONDS(self, aera);
#elif defined(UNKNOWN_INITIALISER)
    (void)MSV_CREATE(Circle, aera, 1);
#elif defined(ADDRESS_OF_POINTER)
    MSV_SEND(&self, area);
#elif defined(STRING_AS_RECEIVER)
    MSV_SEND("circle", area);
#elif defined(FIELD_AS_RECEIVER)
    MSV_TRY_SEND(&self->visits, area);
#elif defined(CONST_RECEIVER)
    MSV_SEND(self, move, MSV_SEND((const Circle *)self, area), 2);
#elif defined(UNKNOWN_CLASS)
    msv_new(MSV_CLASS(Cirlce));
#elif defined(OBJECT_ASSIGNED)
    *self = self[1];
#elif defined(WRONG_POINTER)
    MSV_SEND(self, label, self);
#elif defined(INTEGER_FOR_POINTER)
    MSV_SEND(self, label, 7);
#elif defined(STRUCT_FOR_NUMBER)
    MSV_SEND(self, move, 1, *self);
#elif defined(TOO_FEW_ARGUMENTS)
    MSV_SEND(self, move, 1);
#elif defined(TOO_MANY_ARGUMENTS)
    MSV_SEND(self, area, 1);
#elif defined(NUMBER_AS_RECEIVER)
    MSV_SEND(1.5, area);
#elif defined(WRONG_FUNCTION)
    MSV_SET_METHOD(MSV_CLASS(Circle), area, whole);
#elif defined(SUPER_OUTSIDE_METHOD)
    MSV_SUPER(area);
#elif defined(CACHE_OF_OTHER_SELECTOR)
    MSV_SEND_CACHED(self, cache, area);
#endif
}
