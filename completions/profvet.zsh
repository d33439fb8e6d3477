#compdef profvet
# Completion for zsh. Commands, options and rules are read from the command itself, so they are never out of date.

local program=${(Q)${~words[1]}} line value action spelling MATCH MBEGIN MEND
local -a commands rules specs spellings match mbegin mend

if ((CURRENT == 2)); then
    for line in ${(f)"$($program --help 2>/dev/null)"}; do
        [[ $line =~ '^  ([a-z]+)  +(.*)' ]] && commands+=("$match[1]:$match[2]")
    done
    commands+=('--help:list the commands' '--version:print the version')
    _describe -t commands command commands
    return
fi

shift words
((CURRENT--))
rules=(${${(M)${(f)"$($program rules 2>/dev/null)"}:#[a-z]* \(*}%% *})

# The description of a long option stands on the next line, far indented.
local help=$($program $words[1] --help 2>/dev/null)
for line in ${(f)${help//$'\n    '/  }}; do
    [[ $line =~ '^  ((-.), )?(--[^ ]+)( ([A-Z][^ ]*|[^ ]*[|][^ ]*))? +(.*)' ]] || continue
    value=$match[5]
    case $value in
    RULE*) action="_values -s , rule $rules" ;;
    *\|*[a-z0-9]*) action="(${value//\|/ })" ;;
    *) action=_files ;;
    esac
    for spelling in $match[2] $match[3]${value:+=}; do
        specs+=("*${spelling}[${match[6]//\]/\\]}]${value:+:${value//:/\\:}:$action}")
    done
done

action=_files
[[ $words[1] == rules ]] && action="($rules)"
_arguments -S : $specs '--help[list the options, with examples]' "*:operand:$action"
