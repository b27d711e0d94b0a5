# shellcheck shell=bash
# Sourced by a tool that writes parts of the docs, each between two marks that name the tool. With
# the argument --check, it changes nothing, and fails if a part says something else.

tool=tools/$(basename "$0")
case "$*" in
  '' | --check) mode=$* ;;
  *) sed -n '2,5s/^# \{0,1\}//p' "$0" >&2; exit 2 ;;
esac

# rewritten FILE TEXT MARK
rewritten() {
  text=$2 awk -v mark="$3" '$0 == "<!-- end of " mark " -->" { ended += inside; inside = 0 }
    !inside
    $0 == "<!-- written by " mark " -->" { inside = 1; print ENVIRON["text"] }
    END { exit ended != 1 }' "$1" || { echo "$1 lacks the marks of $3." >&2; return 1; }
}

# keep_marked FILE TEXT [PART]
keep_marked() {
  local content
  content=$(rewritten "$1" "$2" "$tool${3:+: $3}")
  if [ "$mode" = --check ]; then
    diff "$1" - <<< "$content" || { echo "$1 is untrue: run $tool." >&2; return 1; }
  else
    printf '%s\n' "$content" > "$1"
  fi
}
