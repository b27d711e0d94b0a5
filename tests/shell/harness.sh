# shellcheck shell=bash
# For the shell tests, which are the functions named test_*.

# Runs each in an empty folder of its own, until a command fails. The argument picks some by name.
run_tests() {
  local name folder passed=0 failed=0
  set +e
  for name in $(compgen -A function test_ | grep "${1:-}"); do
    folder=$root/build/shell-tests/$name
    rm -rf "$folder" && mkdir -p "$folder"
    (set -ex; cd "$folder"; "$name") > "$folder.log" 2>&1
    # As the condition of an `if`, the subshell would ignore -e.
    # shellcheck disable=SC2181
    if [ $? = 0 ]; then
      passed=$((passed + 1))
      rm -rf "$folder"
    else
      failed=$((failed + 1))
      echo "FAILED $name"
      tail -n 40 "$folder.log"
    fi
  done
  echo "$(basename "$0"): $passed ok, $failed not ok"
  [ "$failed" = 0 ] && [ "$passed" != 0 ]
}

# -e ignores a command that starts with `!`.
fails() { if "$@"; then return 1; fi; }

# script NAME LINE...
script() {
  printf '%s\n' '#!/bin/sh' "${@:2}" > "$1"
  chmod +x "$1"
}
