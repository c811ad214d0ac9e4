# The program finds its files in share/orrery beside it. In a build, those are links to the source,
# so that editing a shader or a demo needs no rebuild.
set(data_dir ${PROJECT_BINARY_DIR}/share/orrery)
file(MAKE_DIRECTORY ${data_dir}/fonts)
foreach(folder shaders scripts assets demos)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${data_dir}/${folder} SYMBOLIC)
endforeach()

find_path(ORRERY_FONT_DIR DejaVuSansMono.ttf REQUIRED
    PATHS /usr/share/fonts /usr/local/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF)
foreach(font DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSansMono.ttf)
    file(CREATE_LINK ${ORRERY_FONT_DIR}/${font} ${data_dir}/fonts/${font} SYMBOLIC)
endforeach()
