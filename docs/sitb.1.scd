sitb(1)

# NAME

sitb - generate and probe Sittuyin endgame tablebases

# SYNOPSIS

*sitb* _command_ [_option_]... [_operand_]...

*sitb* *--version*

# DESCRIPTION

*sitb* solves endings of Sittuyin (Burmese chess), and answers positions from
the tables that it makes. Results go to standard output; progress and errors go
to standard error.

An ending is named by its men, as in *KSFvKR*: K king, R rook, N knight,
S elephant, F general, P pawn. Where a command takes _endings_, give such names,
or *--men* _N_ for every ending of up to _N_ men.

Two limits can turn a forced mate into a draw, which is then called a _cursed_
win. The _count_ gives the attacker a fixed number of moves to mate a lone king.
The _move rule_ is the 50-move rule of chess. Sources disagree on both, so every
table belongs to a _rule set_.

An ending has a file for each kind of value: *wdl* for results, *dtm* for the
distance to mate, and *dtz* for the distance to the next capture, pawn move or
promotion. Some endings with a lone king also have *dtr* or *dth*, which give the
distance to mate while a count runs.

A _part_ of an ending is all its positions with the pawns on the same squares
and each general on the same colour of square. Endings with pawns are
solved a part at a time, and large ones are stored so too.

*sitb --version* prints the version, and the table formats that it reads and writes.

# COMMON OPTIONS

*--rules* _name_|_file_
	The rule set: *classic*, *fairy*, *federation*, *cutechess*, *unlimited*, a
	rule file, or the name or folder of a rule set that has tables. The default is
	*classic*, and *fairy* for *sitb uci* and *sitb bench*.

*--dir* _dir_
	Where the tables are. With several directories and ':' between them, all are
	read and the first is written. A directory written with a leading */./* may
	contain colons. A list with ';' between them is refused; to use a folder that
	has one in its name, make it first.

*--help*
	Describe the command and its options.

# COMMANDS

## sitb generate [option]... (endings | --from fen|file...)

Makes the tables of the endings, and first those that they depend on. Finished
tables are skipped. It refuses to start, with status 1, if there is too little
memory or disk for any of the others.

*--from* _fen_|_file_
	In place of endings, make only the parts of them that can follow this position,
	or those in a file of FENs, EPD or PGN; *-* is standard input. It may be given
	several times. Endings of up to five men are made whole. A position with men in
	hand, over 12 men, or over 5 that are neither kings nor pawns gets status 2.

*--within* _limit_
	Make only what fits in a time, as in *90s*, *10min* or *2h*, or a size, as in
	*50G*. With *--from*, choose what gives a result for the most plies for its
	cost; with endings, the cheapest. At the limit it stops with status 0, and all
	that is finished can be used. With a PGN the default is *10min*.

*--threads* _N_
	Use _N_ threads. The default is one for each processor, and fewer for a table
	that would not fit in memory otherwise.

*--memory* _size_
	Use at most this much memory, as in *4G*, and spill the rest to disk. Units are
	powers of 1024. A size above the memory available is cut to that. The default
	is 90% of the memory available, control group limits included.

*--checkpoint* _seconds_
	Save a long table's state this often, so that the same command goes on from
	there after a kill. The default is 480.

*--overcommit*
	Start even if the machine seems short of memory or disk. A *--memory* that is
	too small for a table is still refused.

*--repair*
	First check every checksum of every file that these endings and their
	dependencies have, and make the damaged or misnamed ones again. A damaged file
	stays until the new one is whole. A file of a newer format is never replaced.
	Of an ending that is named and is there in parts, only those parts are mended.

*--metrics* _list_
	Write only these of *wdl*, *dtm*, *dtz* and *dth*, with commas between. Results
	are always written, and so is all that a count needs in a game. Above four men,
	any other *dth*, the mate at every halfmove clock, is made only if it is listed
	here, or if its ending is named with no *--metrics*.

*--both-sides*
	Store DTM and DTZ for both sides to move. That is over three times the bytes,
	and makes root probes several times quicker where they miss the cache. For
	servers.

*--smallest*
	Spend more time for smaller files, which are slower to probe. For archives and
	downloads. It cannot be given with *--both-sides*.

*--recode*
	Rewrite the finished tables, and those that they depend on, in the form asked
	for: that of either option above, or else the standard one. They are not solved
	again, and each new file replaces the old only once it is whole. Tables of any
	forms work together. Files of parts stay as they are; but with a form, an ending
	that has all its parts is solved again as a whole table.

*--share* _k_/_n_
	Make only the _k_th of _n_ shares of one ending that is made by parts. Runs on
	different shares can work side by side in one directory, and the table is
	finished when the last of them is.

*--whole-men* _n_
	Store endings of up to _n_ men as whole tables. The default is 5; most larger
	endings with pawns are stored as parts, which takes less memory.

*--isa* _name_
	Use the instruction set *avx512*, *avx2* or *portable*, in place of the best
	that the processor has.

## sitb probe [option]... (FEN | --batch file)

Says who wins a position and how fast, and lists its moves best first.

*--json*
	Print one line of JSON.

*--pgn*
	Print the best line as a game in PGN.

*--brief*
	Leave out the moves.

*--halfmove* _N_
	The halfmove clock in plies, which a FEN with a running count cannot hold.

*--moves* _moves_
	Play these first, in UCI, SAN or the move text of PGN. Where the rules
	draw by repetition, a third one ends the game.

*--batch* _file_
	Answer one FEN a line, each as a line of JSON. *-* is standard input.

*--cache* _size_
	The most memory for decompressed table blocks.

## sitb review [option]... file...

Judges games in PGN, and prints them with comments: where each entered the
tables, where the count started, the moves that changed the outcome, where the
rules ended it, and whether its result agrees. A game that was forfeited, as on
time, keeps its result. A summary follows on standard error.
A file may be UTF-8, UTF-16 or Windows-1252, and the output is UTF-8.
*-* is standard input. A game that cannot be read gives status 2, and the
rest go on. A missing table is no error; one command at the end makes what would
judge more.

*--json*
	Print one line of JSON a game, in place of PGN.

*--summary*
	Print only the summary, on standard output.

*--against* _rules_
	List the games whose result these rules change, with the ply and the rule, and
	sum them up. With *--json* or *--summary*, add the same to those.

*--puzzles*
	Print each mistake as a puzzle in PGN, with its solution.

*--cache* _size_
	The most memory for decompressed table blocks.

## sitb stats [--json] [--quiet] endings

Counts the wins, draws and losses of each ending, and gives its longest mates.
*--quiet* counts only the positions where nobody is in check and neither side
could capture.

## sitb verify [option]... [endings]

Checks that every value follows from the position's moves, and that the values
equal the published ones. With no ending named, it takes all that the directory
holds. An ending that is there in parts is checked as far as it is there, and the
report says how many parts that is.

*--from* _fen_|_file_
	Check the parts that can follow this position, or those in a file, in place of
	endings. It may be given several times.

*--full*
	Prove parts in full, however long that takes.

*--quick*
	Check only the checksums, that no file is missing or misnamed, and that the
	files are those of any _index.json_. Without one, absent endings are named.

*--alone*
	Do not check the files of the endings that those named depend on.

*--sample* _N_
	Check only _N_ random positions of each ending. This is the default, with
	100000, for whole tables of over five men and for large parts.

*--seed* _N_
	Pick another sample.

*--hashes*
	Only print the hashes of the values, and compare them with the published list.

*--metrics* _list_
	Expect and check these of *wdl*, *dtm*, *dtz* and *dth*.

*--threads* _N_
	Use _N_ threads.

## sitb publish [option]...

Writes _index.json_ and _SHA256SUMS_ in the rule set's folder of the first
directory. *sitb verify --quick* and *sha256sum -c* check a copy against them,
and the JavaScript package learns from them what a host has. Only the files that
have changed are hashed again, and a damaged file is refused.

*--threads* _N_
	Use _N_ threads.

## sitb find kind [option]... endings

Lists the positions of a kind as EPD, with the halfmove clock at 0 and no count
begun. Of positions that are mirror images, it lists one. The kinds are:

*any*
	Every legal position that passes the filters.

*zugzwang*
	Each side would do better if the other had the move.

*only-move*
	A win or a draw that just one of several moves keeps.

*only-promotion*
	A win that just one move keeps, which is one of several promotions.

*spoiled*
	A forced mate that the count or the move rule turns into a draw.

*longest*
	The greatest distance to mate.

*detour*
	A win that is lost by playing the mate that would be fastest with no limits.

The options are:

*--count*
	Print only the number of placements, mirror images included.

*--limit* _N_
	Stop after the first _N_ positions, which are much alike.

*--sample* _N_
	Draw _N_ positions evenly at random, over all the endings.

*--seed* _N_
	Draw another sample. A seed gives the same one on any machine.

*--pgn*
	Print each as a game, with its solution.

*--json*
	Print each as a line of JSON, with its result, DTM and best moves.

*--mate* _range_
	Only wins that mate in so many moves. A range is *3*, *3-5* or *3-*.

*--keeping* _range_
	Only wins and draws that so many moves keep.

*--to-move* *white*|*black*
	Only positions with that side to move.

*--result* _list_
	Only these results for the side to move, of *win*, *cursed-win*, *draw*,
	*blessed-loss* and *loss*.

*--min-dtm* _plies_, *--max-dtm* _plies_
	Only positions whose DTM is at least, or at most, this.

*--quiet*
	Only positions where nobody is in check and neither side could capture.

*--margin* _moves_
	For *spoiled*, solve the ending under a move rule up to so much longer, in a
	directory under _$TMPDIR_, to say by how many moves each mate is late. The
	default is no limit up to five men, and 0 above.

*--threads* _N_
	Use _N_ threads.

## sitb audit [option]... [endings]

Shows which wins the rule set's limits turn into draws, which wins the move
rule would still draw under the longer counts that it proposes, and which endings are mostly drawn. It
first makes the tables that are missing. The default is *--men 4*.

*--json*
	Print JSON.

*--html* _file_
	Write the report as a web page.

*--board* _url_
	Where *sitb serve* runs, for the page's examples to link to. The default is
	http://127.0.0.1:9000/.

*--against* _rules_
	Also list the results that differ under another rule set.

*--threads* _N_
	Use _N_ threads.

## sitb rules

Prints the rule set as a rule file.

## sitb plan [option]... (endings | --from fen|file...)

Lists the tables and parts that *sitb generate* would make with the same options,
in order: the files of each,
whether it is finished, what it depends on, its least and its peak memory, and
estimates of its disk space, spill and time. Totals for the unfinished tables
follow. It writes nothing. If there is too little memory or disk, it says so on standard
error, and the status is still 0.

*--json*
	Print one line of JSON.

*--cores* _N_, *--disk* _size_
	Plan for a machine with _N_ processors, and with this much free disk. Give its
	memory as *--memory*, which may be more than this one has.

It also takes every option of *sitb generate*: *--from*, *--within*, *--threads*,
*--memory*, *--checkpoint*, *--overcommit*, *--repair*, *--metrics*,
*--both-sides*, *--smallest*, *--recode*, *--share*, *--whole-men* and *--isa*.

## sitb uci [option]...

Plays from the tables as a UCI engine. With *--engine*, it stands between a GUI
and that engine, and takes over once the game is in the tables. A GUI can set the
UCI options *TablebasePath*, *TablebaseRules*, *TablebaseCache* and
*TablebaseMen* in place of flags.

*--engine* _command_
	The UCI engine that plays outside the tables, and chooses among the drawing
	moves. The command is split at blanks, with quotes to keep them, and no shell
	reads it. If the engine dies, the exit status is 1.

*--cache* _size_
	The most memory for decompressed table blocks.

## sitb serve [option]...

Serves the tables over HTTP, as JSON at */sittuyin?fen=*_FEN_ and as a page with
a board at */*. It prints its URL, and runs until SIGINT or SIGTERM. Every rule
set in the directory is served; *--rules* picks the default.

*--bind* _address_
	Listen on this IP address. The default is 127.0.0.1.

*--port* _N_
	Listen on this port. The default is 9000, and 0 picks a free one.

*--cache* _size_
	The most memory for decompressed table blocks, for all rule sets together.

*--threads* _N_
	Answer on _N_ threads.

*--connections* _N_
	Close new connections while _N_ are open. The default is 512.

*--idle* _seconds_
	Close a connection that is silent for so long. The default is 30.

## sitb bench [option]... [endings]

Measures this machine, by default on *KRNvKR*, *KRRvKR* and *KNNvKR*. It works in
a new directory under *--dir*, if that is given, or else under _$TMPDIR_, and
removes it afterwards. For each count of threads it gives:

- The bandwidth of a plain loop that streams memory.
- The time, positions a second and peak memory of each stage of generation, with
  the smaller tables ready, and the bytes. Positions are entries of the index,
  for both sides to move.
- The time of the library's calls on random legal positions, the same in every
  run: a result with every block cached, with a 16 MB cache, and with no cache,
  so that each probe reads and decodes its blocks; the distances; a root; and a
  result while a count runs, in the largest ending with a count that this one
  leads to.

*--json*
	Print one line of JSON.

*--threads* _N_
	Try 1, 2, 4 and so on up to _N_ threads.

*--metrics* _list_
	Make these tables. The default is *wdl,dtz*.

*--smallest*, *--both-sides*, *--isa* _name_
	As for *sitb generate*.

*--positions* _N_
	Probe _N_ positions for results, a quarter of them for distances, and one in
	64 as roots. The default is 262144.

*--milliseconds* _N_
	Time each kind of probe for so long. The default is 300.

# ENVIRONMENT

*SITB_PATH*
	The default for *--dir*. Without it, tables are in *sitb* under the user's
	data directory, _$XDG_DATA_HOME_ or _~/.local/share_.

# EXIT STATUS

*0*
	Done.

*1*
	The work failed: a damaged table, a failed check, no disk or memory.

*2*
	Bad usage or bad input.

*3*
	A needed table is missing. The message gives the command that makes it.

If any line of a batch fails, the status is the lowest of the failed lines'.

# EXAMPLES

```
sitb generate --men 4
sitb probe "4k3/8/8/8/8/8/8/2FSK3 w"
sitb review --rules fairy games.pgn >reviewed.pgn
```

# SEE ALSO

_sitb.h_ is the manual of the library, libsitb.
