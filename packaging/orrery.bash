# Completion of orrery, for bash with bash-completion.
# shellcheck shell=bash

_orrery_words() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$*" -- "$cur")
}

# Each argument is demos, folders, hosts, .SUFFIX or =WORD.
_orrery_offer() {
    local offer
    for offer; do
        case $offer in
        demos) _orrery_words "$("${words[0]/#\~/$HOME}" demos 2>/dev/null | cut -d ' ' -f 1)" ;;
        folders) _filedir -d ;;
        hosts) _known_hosts_real -- "$cur" ;;
        files) _filedir ;;
        .*) _filedir "${offer#.}" ;;
        =*) _orrery_words "${offer#=}" ;;
        esac
    done
}

_orrery() {
    local cur prev words cword split
    _init_completion -s -n : || return
    local -A operands options values
    # @TABLES@

    # The first word that is neither an option nor its value may be a command.
    local command=run is_first=true has_operand=false only_words=false i word offers=()
    for ((i = 1; i < cword; i++)); do
        word=${words[i]}
        if ! $only_words && [[ $word == -* ]]; then
            [[ $word != -- ]] || only_words=true is_first=false
            [[ ! ${values[$command$word]+set} ]] || ((i++))
            continue
        fi
        if $is_first && [[ ${options[$word]+set} ]]; then command=$word; else has_operand=true; fi
        is_first=false
    done

    if ! $only_words && [[ ${values[$command$prev]+set} ]]; then
        read -ra offers <<<"${values[$command$prev]}"
    elif $split; then
        return
    elif ! $only_words && [[ $cur == -* ]]; then
        _orrery_words "${options[$command]}"
    elif ! $has_operand; then
        ! $is_first || _orrery_words "${!options[@]}"
        read -ra offers <<<"${operands[$command]}"
    elif [[ $command == export ]]; then
        offers=(folders)
    fi
    _orrery_offer "${offers[@]}"
}

complete -F _orrery orrery
