#compdef orrery

# Each argument is demos, folders, hosts, .SUFFIX or =WORD.
_orrery_offer() {
    local -a ways demos suffixes=(${${(M)@:#.*}#.}) choices=(${${(M)@:#\=*}#\=})
    if (( ${@[(I)demos]} )); then
        demos=(${(f)"$(${(Q)~program} demos 2>/dev/null)"})
        demos=(${demos/ ##/:})
        ways+='demos:demo:{_describe -t demos demo demos}'
    fi
    if (( $#suffixes )); then
        ways+="files:file:_files -g '*.(${(j:|:)suffixes})(-.)'"
    elif (( ${@[(I)folders]} )); then
        ways+='directories:folder:_path_files -/'
    fi
    (( ${@[(I)files]} )) && ways+='files:file:_files'
    (( ${@[(I)hosts]} )) && ways+='hosts:host:_hosts'
    (( $#choices )) && ways+="values:value:($choices)"
    (( may_be_command )) && ways+='commands:command:{_describe -t commands command commands}'
    _alternative $ways
}

_orrery() {
    local -a commands
    local -A operands specs
    # @TABLES@

    local program=$words[1] command=run may_be_command=$(( CURRENT == 2 ))
    if (( CURRENT > 2 && $+specs[$words[2]] )); then
        command=$words[2]
        shift words
        (( CURRENT-- ))
    fi
    [[ $PREFIX == -* ]] && may_be_command=0
    _arguments -S : ${(f)specs[$command]} $operands[$command]
}

_orrery "$@"
