function(sit_add_referee_test name script)
  add_test(NAME ${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${script}
           --sitb $<TARGET_FILE:sitb> --dir ${PROJECT_BINARY_DIR}/test-tables ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED "tables;npm" TIMEOUT 600)
endfunction()

sit_add_referee_test(referee_board board_test.js)
foreach(rules fairy federation cutechess)
  sit_add_referee_test(referee_${rules} selfplay.js --rules ${rules} --games 40 --seed 2)
endforeach()

# Tables that know no move rule promise wins that each referee must refuse.
foreach(referee fairy federation)
  sit_add_referee_test(referee_${referee}_objects selfplay.js --rules classic --referee ${referee}
                       --kind "in need of a sacrifice" --games 3 --seed 1)
  set_tests_properties(referee_${referee}_objects PROPERTIES
                       PASS_REGULAR_EXPRESSION "but it ended 1/2-1/2 by move rule")
endforeach()

# With Debian 12's engine, this seed gives a game that is decided inside the tables.
sit_add_referee_test(referee_whole_game whole_game.js --engine ${FAIRY_STOCKFISH} --depth 4 --seed 4)
sit_add_referee_test(referee_match match.js --engine ${FAIRY_STOCKFISH} --positions 1 --movetime 5
                     KSFvK KRvKS)

# Seven men. What is made for them stays out of the tables that the other suites share.
add_test(NAME referee_from_position COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/from_position.js
         --sitb $<TARGET_FILE:sitb> --fen "8/PP6/2P5/8/8/3k4/8/KSF5[] w - - 0 1"
         --dir ${PROJECT_BINARY_DIR}/test-parts:${PROJECT_BINARY_DIR}/test-tables)
set_tests_properties(referee_from_position PROPERTIES FIXTURES_REQUIRED "tables;npm;no_old_parts"
                     LABELS slow TIMEOUT 14400)
