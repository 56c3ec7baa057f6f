sit_add_test(core SOURCES clocks.c fen.c material.c moves.c notation.c parts.c rules.c setup.c)
