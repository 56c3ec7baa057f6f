sit_library_sources(board.c clocks.c error.c fen.c material.c moves.c notation.c position.c rules.c
                    setup.c text.c)
