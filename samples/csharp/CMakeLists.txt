# Mono cannot load a sanitized library.
find_program(FORKPOINT_MCS mcs)
if(NOT FORKPOINT_MCS OR FORKPOINT_SANITIZE OR CMAKE_CROSSCOMPILING)
    return()
endif()

# forkpoint_csharp_program(NAME [SOURCE...])
# Builds NAME.exe from the binding, the current folder's C# files and any others. NAME.exe.config leads Mono to the
# native library.
function(forkpoint_csharp_program name)
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bindings/csharp/*.cs *.cs)
    set(program ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}.exe)
    add_custom_command(OUTPUT ${program} DEPENDS ${sources} ${ARGN} VERBATIM
        COMMAND ${FORKPOINT_MCS} -langversion:7.2 -unsafe -optimize $<$<BOOL:${FORKPOINT_WERROR}>:-warnaserror>
            -pathmap:${PROJECT_SOURCE_DIR}=. -out:${program} ${sources} ${ARGN}
        COMMAND_EXPAND_LISTS)
    file(GENERATE OUTPUT ${program}.config CONTENT
        "<configuration><dllmap dll=\"forkpoint_c\" target=\"$<TARGET_FILE:forkpoint_c>\"/></configuration>\n")
    add_custom_target(${name} ALL DEPENDS ${program})
    add_dependencies(${name} forkpoint_c)
endfunction()

forkpoint_csharp_program(archers)
