missive_example(serialiser serialiser.c archive.c DEPENDS archive.h town.h)
missive_example(remote remote.c proxy.c archive.c DEPENDS archive.h proxy.h town.h)
