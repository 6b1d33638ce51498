#!/bin/sh
# Stands early on PATH under a program's name, and asks keepgreen whether that program is to run. See protocol.ts.

name=${0##*/}
stand_ins=${0%/*}
others=
program=
set -f
IFS=:
for folder in $PATH; do
  [ "$folder" = "$stand_ins" ] && continue
  others=$others${others:+:}$folder
  # Not `command -v`, which names a builtin such as `kill` without a folder.
  [ -z "$program" ] && [ -f "${folder:-.}/$name" ] && [ -x "${folder:-.}/$name" ] && program=${folder:-.}/$name
done
PATH=$others

if [ -n "$KEEPGREEN_WATCH" ]; then
  case $name in
    # A shell is known by its steps, and Node asks for itself.
    sh | bash | node) answer=70 ;;
    *)
      export KEEPGREEN_STEPS="$KEEPGREEN_STEPS $$"
      KEEPGREEN_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= "$KEEPGREEN_NODE" "$KEEPGREEN_PROBES/ask.cjs" "$name" "$@"
      answer=$?
      ;;
  esac
  case $answer in
    70) ;;
    71) unset KEEPGREEN_WATCH ;;
    *) exit "$answer" ;;
  esac
fi

[ -n "$program" ] || {
  echo "sh: $name: not found" >&2
  exit 127
}
if [ -n "$KEEPGREEN_WATCH" ]; then
  # The command may have set these for its own ends.
  PATH=$stand_ins:$PATH
  case $NODE_OPTIONS in
    *"$KEEPGREEN_PRELOAD"*) ;;
    *) export NODE_OPTIONS="$KEEPGREEN_PRELOAD $NODE_OPTIONS" ;;
  esac
  case $PYTHONPATH in
    *"$KEEPGREEN_PROBES"*) ;;
    *) export PYTHONPATH="$KEEPGREEN_PROBES${PYTHONPATH:+:}$PYTHONPATH" ;;
  esac
fi
exec "$program" "$@"
