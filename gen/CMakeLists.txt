add_library(sit_gen INTERFACE)
target_link_libraries(sit_gen INTERFACE sitb_static)
