# shellcheck shell=bash
# Completion for bash. Commands, options and rules are read from the command itself, so they are never out of date.

# _profvet_offer PREFIX WORD...: the words that start with PREFIX are the only completions.
_profvet_offer() {
    local word
    compopt +o default
    for word in "${@:2}"; do
        if [[ $word == "$1"* ]]; then COMPREPLY+=("$word"); fi
    done
}

_profvet() {
    local program=${1/#\~/$HOME} command=${COMP_WORDS[1]} current=$2 previous=$3 line words=()
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        mapfile -t words < <("$program" --help 2>/dev/null | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
        _profvet_offer "$current" "${words[@]}" --help --version
        return
    fi

    # Bash makes three words of --option=value.
    if [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi

    local row='^  (-(.), )?--([^ ]+)( ([A-Z][^ ]*|[^ ]*\|[^ ]*))?' options=(--help) value=
    while IFS= read -r line; do
        [[ $line =~ $row ]] || continue
        options+=("--${BASH_REMATCH[3]}")
        case $previous in
        "--${BASH_REMATCH[3]}" | "-${BASH_REMATCH[3]}" | "-${BASH_REMATCH[2]:-}") value=${BASH_REMATCH[5]} ;;
        esac
    done < <("$program" "$command" --help 2>/dev/null)
    [[ $previous != - ]] || value=

    if [[ -z $value && $current == -* ]]; then
        _profvet_offer "$current" "${options[@]}"
    elif [[ $value == RULE* || ($command == rules && -z $value) ]]; then
        mapfile -t words < <("$program" rules 2>/dev/null | sed -n 's/^\([a-z0-9-]*\) (.*/\1/p')
        _profvet_offer "$current" "${words[@]/#/${current%"${current##*,}"}}"
    elif [[ $value == *\|* && $value == *[[:lower:][:digit:]]* ]]; then
        IFS='|' read -ra words <<<"$value"
        _profvet_offer "$current" "${words[@]}"
    fi
}

complete -o default -F _profvet profvet
