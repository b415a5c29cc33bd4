# Bash completion for mirls. It reads the commands, flags and values from `mirls --help`, so it
# matches the program that it completes.

# Prints the values that the help on standard input lists for the flag $1: either on lines of their
# own, or at the end of its description, as in "up to a, b or c".
_mirls_list_values() {
  awk -v flag="$1" '
    $1 ~ /^-/ { is_flag = index($1, flag "=") == 1 }
    is_flag && $1 ~ /^=/ { print substr($1, 2) }
    is_flag && $1 ~ /^-/ && match($0, /([a-z-]+, )+[a-z-]+ or [a-z-]+$/) {
      values = substr($0, RSTART); gsub(/,| or/, "", values); print values
    }'
}

_mirls_complete() {
  local program=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
  local candidates help_text
  # Bash makes three words of --flag=value.
  if [[ $word == = ]]; then
    word=
  elif [[ $flag == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if ((COMP_CWORD == 1)); then
    candidates=$("$program" --help 2>/dev/null | awk '/^  [a-z-]+ +- / { print $1 }')
  else
    help_text=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
    if [[ $word == -* ]]; then
      candidates=$(awk '/^  -/ && $1 != "--help-list" { sub(/=.*/, "", $1); print $1 }' <<<"$help_text")
    else
      candidates=$(_mirls_list_values "$flag" <<<"$help_text")
    fi
  fi
  # Without a candidate, the shell completes a file name.
  COMPREPLY=($(compgen -W "$candidates" -- "$word"))
}

complete -o default -F _mirls_complete mirls
