function(sit_add_referee_test name script)
  add_test(NAME ${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${script}
           --sitb $<TARGET_FILE:sitb> --dir ${PROJECT_BINARY_DIR}/test-tables ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED "tables;npm" TIMEOUT 600)
endfunction()

sit_add_referee_test(referee_selfplay selfplay.js --games 160 --seed 2)

# Tables that ignore the limits promise wins that the referee must refuse.
sit_add_referee_test(referee_objects selfplay.js --games 4 --seed 7 --rules unlimited)
set_tests_properties(referee_objects PROPERTIES
                     PASS_REGULAR_EXPRESSION "but it ended 1/2-1/2 by move rule")

# With Debian 12's engine, this seed gives a game that is decided inside the tables.
sit_add_referee_test(referee_whole_game whole_game.js --engine ${FAIRY_STOCKFISH} --depth 4 --seed 4)
sit_add_referee_test(referee_match match.js --engine ${FAIRY_STOCKFISH} --positions 1 --movetime 5
                     KSFvK KRvKS)
