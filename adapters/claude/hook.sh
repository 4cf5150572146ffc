# Claude Code runs this for each hook event, with the event on standard input.
# usage: hook.sh LAUNCH_DIR event | tool-done | status | allow | ask CURL SOCKET URL
#
# Every event becomes a file, which the engine reads now or whenever it next runs.
umask 077
PATH=/usr/bin:/bin:$PATH
cd "$1" 2>/dev/null || exit 0
key=$$.$(date +%s)

keep() { cat >"$1/.$key" && mv "$1/.$key" "$1/$key"; }

case $2 in
event)
  keep events
  ;;
tool-done)
  # It matters only as evidence that an open request was answered in the pane.
  set -- asks/*
  if [ -e "$1" ]; then keep events; else cat >/dev/null; fi
  ;;
status)
  # The status line's input goes on to the user's own. It is kept only if its figures have changed.
  input=$(cat)
  figures=
  for name in session_id total_cost_usd context_window_size; do
    value=${input#*\""$name"\":}
    figures=$figures/${value%%,*}
  done
  read -r known 2>/dev/null <figures
  [ "$figures" = "$known" ] || { printf %s "$input" | keep events && echo "$figures" >figures; }
  printf '%s\n' "$input"
  ;;
allow)
  cat >/dev/null
  echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'
  ;;
ask)
  # The request is open while its file exists. Leaving without output decides nothing.
  waiter=
  trap 'rm -f "asks/$key" "reply.$key"; [ -z "$waiter" ] || kill "$waiter" 2>/dev/null' EXIT
  trap 'exit 0' HUP INT TERM
  keep asks || exit 0
  while [ -e "asks/$key" ] && kill -0 "$PPID" 2>/dev/null; do
    "$3" -q -sf --noproxy '*' --unix-socket "$4" -X POST -H @credential -o "reply.$key" "$5$key" &
    waiter=$!
    wait "$waiter" && waiter= && cat "reply.$key" 2>/dev/null && exit 0
    waiter=
    sleep 1
  done
  ;;
esac
exit 0
