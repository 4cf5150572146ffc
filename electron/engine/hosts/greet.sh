# The first thing that runs on a host, through `sh` on standard input. `node`, `build` and `loader`
# are set above it. It is one block, so the shell has read all of it before anything else is sent.
{
  find() {
    command -v "$1" ||
      # Version managers add to the PATH only in a login shell.
      "${SHELL:-/bin/sh}" -i -l -c "command -v $1" </dev/null 2>/dev/null | grep '^/' | tail -n 1
  }
  case $node in
    '') node=$(find node) ;;
    '~/'*) node=$HOME/${node#'~/'} ;;
  esac
  tmux=$(find tmux)
  [ -z "$tmux" ] || tmux=$("$tmux" -V)
  if [ -n "$node" ] && command -v "$node" >/dev/null; then
    NODE_NO_WARNINGS=1 exec "$node" -e "$loader" "$build" "$tmux"
  fi
  printf '\nMUSTER {"type":"found","node":null,"sqlite":false,"tmux":"%s","copied":false}\n' "$tmux"
  exit
}
