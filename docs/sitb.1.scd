sitb(1)

# NAME

sitb - generate and probe Sittuyin endgame tablebases

# SYNOPSIS

*sitb* _command_ [_option_]... [_operand_]...

# DESCRIPTION

*sitb* solves endings of Sittuyin (Burmese chess), and answers positions from
the tables that it makes. Results go to standard output; progress and errors go
to standard error.

An ending is named by its men, as in *KSFvKR*: K king, R rook, N knight,
S elephant, F general, P pawn. Where a command takes _endings_, give such names,
or *--men* _N_ for every ending of up to _N_ men.

# COMMON OPTIONS

*--rules* _name_|_file_
	The rule set: *classic*, *fairy*, *unlimited* or a rule file. The default is
	*classic*, and *fairy* for *sitb uci*.

*--dir* _dir_
	Where the tables are. With several directories and ':' between them, all are
	read and the first is written.

*--help*
	Describe the command and its options.

# COMMANDS

## sitb generate [option]... endings

Makes the tables of the endings, and first those that they depend on. Finished
tables are skipped.

*--threads* _N_
	Use _N_ threads.

*--memory* _size_
	Use at most this much memory, as in *4G*.

*--metrics* _list_
	Write only these of *wdl*, *dtm* and *dtz*, with commas between. Results are
	always written, and *dtm* wherever a count can run.

*--smallest*
	Spend more time for smaller files.

*--isa* _name_
	Use the kernels for *avx512*, *avx2* or *portable* in place of the best.

## sitb probe [option]... (FEN | --batch file)

Says who wins a position and how fast, and lists its moves best first.

*--json*
	Print one line of JSON.

*--brief*
	Leave out the moves.

*--halfmove* _N_
	The halfmove clock in plies, which a FEN with a running count cannot hold.

*--moves* _moves_
	Play these first, in UCI or SAN. They count for repetition.

*--batch* _file_
	Answer one FEN a line, each as a line of JSON. *-* is standard input.

*--cache* _size_
	The most memory for decoded blocks.

## sitb stats [--json] endings

Counts the wins, draws and losses of each ending, and gives its longest mates.

## sitb verify [--quick] [endings]

Checks tables. *--quick* checks only that the files are undamaged.

## sitb audit [option]... [endings]

Shows which wins the rule set's limits turn into draws.

*--json*
	Print JSON.

*--html* _file_
	Write the report as a web page.

*--against* _rules_
	Compare with another rule set.

## sitb rules

Prints the rule set as a rule file.

## sitb plan [--json] endings

Says what generating the endings would take, without doing it.

## sitb uci [--engine command]

Plays from the tables as a UCI engine. With *--engine*, it stands between a GUI
and that engine, and takes over once the game is in the tables.

## sitb serve [option]...

Answers positions over HTTP.

*--bind* _address_
	Listen on this address.

*--port* _N_
	Listen on this port.

## sitb bench [--json]

Measures generation and probing on this machine.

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

A batch ends with the lowest status above 0 that any line earned.

# EXAMPLES

```
sitb generate --men 4
sitb probe "4k3/8/8/8/8/8/8/2FSK3 w"
```

# SEE ALSO

_sitb.h_ is the manual of the library, libsitb.
