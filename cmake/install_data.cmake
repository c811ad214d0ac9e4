# What every system's package has beside the program.
# Naming the component gives an install a manifest of its own. So tests and packages neither spoil
# the install_manifest.txt of a real install, nor fail because root owns it.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME orrery)
set(generated ${PROJECT_BINARY_DIR}/generated)
set(doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/orrery)

install(TARGETS ${plugins} DESTINATION ${CMAKE_INSTALL_LIBDIR}/orrery)
install(DIRECTORY ${data_folders} DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery
    REGEX "/assets/tools$" EXCLUDE)
foreach(font ${fonts})
    file(REAL_PATH ${font_file_${font}} font_file)
    install(FILES ${font_file} DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery/fonts RENAME ${font})
endforeach()
install(FILES packaging/fonts-licence.txt DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery/fonts
    RENAME LICENSE)

set(copyright "")
foreach(part LICENSE packaging/third-party.txt assets/CREDITS.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
    file(READ ${part} text)
    string(APPEND copyright "${text}\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/copyright CONTENT "@copyright@" @ONLY)
install(FILES ${generated}/copyright DESTINATION ${doc_dir})
# An export takes it along.
install(FILES ${generated}/copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery)
file(CREATE_LINK ${generated}/copyright ${data_dir}/copyright SYMBOLIC)
