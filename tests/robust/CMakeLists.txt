add_library(sit_test_anatomy STATIC anatomy.c)
target_link_libraries(sit_test_anatomy PUBLIC sitb_static)
