# Claude Code runs this for each hook event, with the event on standard input.
# usage: hook.sh LAUNCH_DIR event | status | allow | ask CURL SOCKET URL
#
# Every event becomes a file, which the engine reads now or whenever it next runs. Claude waits for
# a hook, so the usual way through starts only `cat` and `mv`.
umask 077
PATH=/usr/bin:/bin:$PATH
cd "$1" 2>/dev/null || exit 0
exec 2>/dev/null
input=$(cat)

# With no engine, an earlier hook of the same pid may have left its file.
serial=0
while [ -e "events/$$.$serial" ] || [ -e "events/.$$.$serial.late" ]; do serial=$((serial + 1)); done
key=$$.$serial

write() { printf %s "$input" >"$1/.$key"; }
publish() { mv "$1/.$key" "$1/$key"; }

# A full disk still takes an empty file. Such a mark keeps the time of what waits here for room.
mark() { true >"$1/.$key.late"; }
# Gives up when the folder has gone, or the process that is named after it.
write_late() {
  until write "$1"; do
    sleep 1
    [ -d "$1" ] && { [ -z "$2" ] || kill -0 "$2"; } || return
  done
  touch -r "$1/.$key.late" "$1/.$key" || true
}

# The oldest mark goes first. One that stays for five seconds though there is room has lost its hook.
await_turn() {
  tries=0
  while [ -e "events/.$key.late" ]; do
    first=$(ls -tr events/.*.late | head -n 1)
    [ "$first" = "events/.$key.late" ] && return
    [ "$first" = "$before" ] || tries=0
    before=$first
    [ $((tries += 1)) -le 50 ] || rm -f "$first"
    sleep 0.1
  done
}

case $2 in
event)
  [ -s claude.pid ] || echo "$PPID" >claude.pid
  set -- events/.*.late
  [ ! -e "$1" ] && write events && publish events && exit 0
  mark events
  (
    exec </dev/null >/dev/null
    # It stays for as long as the launch does, since a receipt matters also once Claude has gone.
    write_late events && await_turn && publish events
    rm -f "events/.$key.late"
  ) &
  ;;
status)
  # The status line's input goes on to the user's own. It is kept only if its figures have changed.
  figures=
  for name in session_id total_cost_usd context_window_size; do
    value=${input#*\""$name"\":}
    figures=$figures/${value%%,*}
  done
  read -r known <figures
  # They are totals, so the next reading makes up for one that finds no room.
  [ "$figures" = "$known" ] || { write events && publish events && echo "$figures" >figures; } ||
    rm -f "events/.$key"
  printf '%s\n' "$input"
  ;;
allow)
  echo '{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":{"behavior":"allow"}}}'
  ;;
ask)
  # The request is open while its file exists. Leaving without output decides nothing.
  # A decision is stored under the key, so no later request of this launch may have the same.
  key=$$.$(date +%s)
  waiter=
  trap 'rm -f "asks/$key" "asks/.$key" "asks/.$key.late"; [ -z "$waiter" ] || kill "$waiter"' EXIT
  trap 'exit 0' HUP INT TERM
  write asks || { mark asks; write_late asks "$PPID"; } || exit 0
  publish asks
  while [ -e "asks/$key" ] && kill -0 "$PPID"; do
    # Through a variable, so that it needs no room on the disk and is printed whole or not at all.
    { reply=$("$3" -q -sf --noproxy '*' --unix-socket "$4" -X POST -H @credential "$5$key") &&
      printf %s "$reply"; } &
    waiter=$!
    wait "$waiter" && waiter= && exit 0
    waiter=
    sleep 1
  done
  ;;
esac
exit 0
