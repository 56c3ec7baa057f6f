# Bash completion for sitb. Commands and options are read from its --help, so they cannot go stale.
# shellcheck shell=bash

_sitb() {
    local program=$1 word=$2 previous=$3 choices
    COMPREPLY=()
    # Bash splits --rules=fairy into three words.
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if ((COMP_CWORD == 1)); then
        choices="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p') --help --version"
    elif [[ $previous == --rules || $previous == --against ]]; then
        choices="classic fairy federation cutechess unlimited"
    elif [[ $previous == --metrics ]]; then
        choices="wdl wdl,dtm wdl,dtz wdl,dtm,dtz dth"
    elif [[ $previous == --within ]]; then
        choices="90s 10min 1h 8h 1G 50G"
    elif [[ $previous == --to-move ]]; then
        choices="white black"
    elif [[ $previous == --result ]]; then
        choices="win cursed-win draw blessed-loss loss"
    elif [[ $previous == find && $word != -* ]]; then
        choices=$("$program" find --help 2>/dev/null | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^ *\(-., \)\{0,1\}\(--[a-z][a-z-]*\).*/\2/p')
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# Where nothing above matches, file names are offered.
complete -o default -F _sitb sitb
