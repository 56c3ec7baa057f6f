export const CURSED = "8/5K2/S7/8/8/1k6/5F2/8 b - - 0 1";
export const PAWN = "7k/8/8/4P3/8/8/8/R3K3 w";
export const MATE_IN_TWO = "7k/8/5K2/8/8/8/8/R7 w";
export const ROOK = "8/8/8/8/8/2k5/8/R3K3 w";
/** A game in progress, and its moves as the page lists them. */
export const MID_GAME = { fen: ROOK, moves: "Ra4 Kb3 Rh4" };
export const MID_GAME_LINE = ["1. Ra4", "Kb3", "2. Rh4"];
export const BLUNDER = `[White "Red"]\r\n[Black "Green"]\r\n[FEN "${ROOK}"]\r\n\r\n1. Rb1 {only move?} Kc2 2. Rb3 Kxb3 1/2-1/2\r\n`;
