# Run by CPack on the staged files. CPACK_STRIP_FILES would also remove the
# symbol table.

file(GLOB_RECURSE programs LIST_DIRECTORIES false ${CPACK_TEMPORARY_DIRECTORY}/mirls)
list(FILTER programs INCLUDE REGEX "/bin/mirls$")
execute_process(COMMAND ${CPACK_MIRLS_STRIP} --strip-debug --keep-file-symbols
                        ${programs}
                COMMAND_ERROR_IS_FATAL ANY)
