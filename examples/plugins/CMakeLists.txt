missive_example(host host.c OPTIONS -rdynamic -pthread DEPENDS greeter.h)
missive_example(plugin.so plugin.c OPTIONS -fPIC -shared DEPENDS greeter.h)
