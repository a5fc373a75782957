# cmake -Dlibrary=FILE -Dlist=FILE -P: lists the checksums of a library's bundles, unless that list is there already.
# pass/bodies/bundles.c has the format.
set(start missive-bodies:)
file(STRINGS "${library}" lines REGEX ${start})
string(REPEAT "[0-9a-f]" 16 checksum)
string(REGEX MATCHALL "${start}${checksum}" checksums "${lines}")
file(CONFIGURE OUTPUT "${list}" CONTENT "${checksums}")
