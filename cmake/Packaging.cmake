# What `cmake --install` installs, and how CPack makes a .deb of it.

include(GNUInstallDirs)

install(TARGETS mirls)
install(FILES LICENSE.TXT DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES cli/completion.bash RENAME mirls
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Under /usr, /usr/local or ~/.local, `:packadd mirls` finds it here.
install(DIRECTORY neovim/
        DESTINATION ${CMAKE_INSTALL_DATADIR}/nvim/site/pack/mirls/opt/mirls)

# A fork that includes this project does its own packaging.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  return()
endif()

set(CPACK_GENERATOR DEB)
# `mirls why` needs the symbol table, so only the debug sections are removed.
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/StripDebugSections.cmake)
set(CPACK_MIRLS_STRIP ${CMAKE_STRIP})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libdw1)
set(CPACK_PACKAGE_CONTACT "The mirls maintainers" CACHE STRING
    "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "language server, linter and explorer for LLVM Machine IR")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Finds the errors in .mir files, shows what each instruction becomes, and
runs and updates their tests, in an editor or from the command line.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Depends: is worked out from the libraries that the program really loads.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
