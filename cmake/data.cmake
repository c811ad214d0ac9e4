# The program and the library find their files in share/orrery beside them. In a build, those are
# links to the source, so that editing a shader or a demo needs no rebuild.
set(data_folders shaders scripts assets demos)
set(fonts DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSansMono.ttf)
set(data_dir ${PROJECT_BINARY_DIR}/share/orrery)
file(MAKE_DIRECTORY ${data_dir}/fonts)
foreach(folder ${data_folders})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${data_dir}/${folder} SYMBOLIC)
endforeach()

# Each font is looked for by itself, since Fedora has a folder for each family.
set(ORRERY_FONT_DIR "" CACHE PATH "A folder in which to look first for the DejaVu fonts")
foreach(font ${fonts})
    find_file(font_file_${font} ${font} REQUIRED NO_CACHE NO_CMAKE_FIND_ROOT_PATH HINTS ${ORRERY_FONT_DIR}
        PATHS /usr/share/fonts /usr/local/share/fonts $ENV{HOME}/.local/share/fonts
        PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts dejavu-sans-mono-fonts TTF truetype)
    file(CREATE_LINK ${font_file_${font}} ${data_dir}/fonts/${font} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/packaging/fonts-licence.txt ${data_dir}/fonts/LICENSE SYMBOLIC)

# Once installed, they find them by these relative paths, so that the tree can be moved.
set(installed_data ${CMAKE_INSTALL_FULL_DATADIR}/orrery)
file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${installed_data})
file(RELATIVE_PATH from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${installed_data})
file(RELATIVE_PATH plugins_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/orrery)
set_property(SOURCE engine/platform/engine_data.c PROPERTY COMPILE_DEFINITIONS
    "ORR_INSTALLED_DATA=\"${from_bin}\",\"${from_lib}\""
    "ORR_INSTALLED_PLUGINS=\"${plugins_from_bin}\",\"orrery\"")
