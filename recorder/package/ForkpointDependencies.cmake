# Gives one name to each library whose target is named differently from one machine to the next. The build and the
# installed package both include this, after finding SQLite3 and zstd.

# Makes `name` stand for the first of the other targets that exists.
function(forkpoint_first_target name)
    foreach(candidate IN LISTS ARGN)
        if(TARGET ${candidate} AND NOT TARGET ${name})
            add_library(${name} INTERFACE IMPORTED)
            target_link_libraries(${name} INTERFACE ${candidate})
        endif()
    endforeach()
endfunction()

forkpoint_first_target(Forkpoint::sqlite3 SQLite3::SQLite3 SQLite::SQLite3)
forkpoint_first_target(Forkpoint::zstd zstd::libzstd_shared zstd::libzstd_static zstd::libzstd)
