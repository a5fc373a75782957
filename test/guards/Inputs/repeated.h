/* With -DCOLD, a send is made so many times in one function that the pass gives it no ways. */
#ifdef COLD
#define THRICE(send) ((send), (send), (send))
#define REPEATED(send) THRICE(THRICE(send))
#else
#define REPEATED(send) send
#endif
