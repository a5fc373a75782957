set(library ${CMAKE_CURRENT_BINARY_DIR}/libtoolkit.so)
missive_example(libtoolkit.so toolkit.c OPTIONS -fPIC -shared -Wl,-soname,libtoolkit.so DEPENDS toolkit.h)
missive_example(app app.c OPTIONS -fmissive-import=${library} ${library} -Wl,-rpath,$ORIGIN
                DEPENDS toolkit.h ${library} example_libtoolkit.so)
missive_example(clicks.so plugin.c OPTIONS -fPIC -shared ${library} DEPENDS toolkit.h ${library} example_libtoolkit.so)
