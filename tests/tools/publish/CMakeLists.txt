sit_add_test(publish SOURCES command.c copies.c)
add_test(NAME publishing_page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/page.sh ${PROJECT_SOURCE_DIR}
         $<TARGET_FILE:sitb>)
