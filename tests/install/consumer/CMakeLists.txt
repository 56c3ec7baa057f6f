# A user's project. It fetches the library if SITB_GIT is set, and else finds an installed one.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C)

if(SITB_GIT)
  include(FetchContent)
  FetchContent_Declare(sitb GIT_REPOSITORY ${SITB_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(sitb)
else()
  find_package(sitb REQUIRED)
endif()

foreach(target sitb static)
  add_executable(with_${target} main.c)
  target_link_libraries(with_${target} PRIVATE sitb::${target})
endforeach()
