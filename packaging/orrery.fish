# Completion of orrery, for fish.

# The words so far that are neither options nor their values.
function __orrery_words
    set -l is_value false
    for word in (commandline -opc)[2..]
        if $is_value
            set is_value false
        else if contains -- $word $__orrery_valued
            set is_value true
        else if not string match -q -- '-*' $word
            printf '%s\n' $word
        end
    end
end

function __orrery_wants_command
    not count (__orrery_words) >/dev/null
end

# Whether the command is one of the arguments. With none on the line, it is run.
function __orrery_uses
    set -l name (__orrery_words)[1]
    contains -- "$name" $__orrery_commands; or set name run
    contains -- $name $argv
end

function __orrery_wants_operand
    set -l words (__orrery_words)
    contains -- "$words[1]" $__orrery_commands; and set -e words[1]
    __orrery_uses $argv; and not set -q words[1]
end

# Each argument is demos, folders, hosts, .SUFFIX or =WORD.
function __orrery_offer
    set -l token (commandline -ct | string replace -r -- '^--[^=]*=' '')
    for offer in $argv
        switch $offer
            case demos
                set -l program (commandline -opc)[1]
                set program (string replace -r '^~/' ~/ -- $program)
                command -q $program; and $program demos 2>/dev/null | string replace -r ' +' \t
            case folders
                __fish_complete_directories "$token" ''
            case hosts
                __fish_print_hostnames
            case files
                complete -C "__orrery_any_file $token"
            case '.*'
                # A command with no completion of its own is offered every file.
                complete -C "__orrery_any_file $token" | string match -- "*$offer"
            case '=*'
                string sub -s 2 -- $offer
        end
    end
end

complete -c orrery -f
# @TABLES@
