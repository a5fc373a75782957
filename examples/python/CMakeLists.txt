missive_example(libbank.so bank.c OPTIONS -fPIC -shared)
