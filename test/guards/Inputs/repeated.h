/* A send that is made so many times in one function that the pass gives it no ways. REPEATED does that only with -DCOLD. */
#define THRICE(send) ((send), (send), (send))
#define NINE_TIMES(send) THRICE(THRICE(send))
#ifdef COLD
#define REPEATED(send) NINE_TIMES(send)
#else
#define REPEATED(send) send
#endif
