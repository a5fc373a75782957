# The link step is all scripts, so it also serves a runtime that was built alone, or for another machine.
set(folder ${PROJECT_BINARY_DIR}/lib/missive)
foreach(script commands.sh inputs.sh keep.sh launch ld members.awk thin.sh)
    configure_file(${script} ${folder}/${script} COPYONLY)
endforeach()
file(CREATE_LINK ld ${folder}/ld.lld SYMBOLIC)
install(DIRECTORY ${folder} DESTINATION lib USE_SOURCE_PERMISSIONS)
