# An MCP server on standard input and output, which passes each line to the engine.
# usage: mcp.sh LAUNCH_DIR CURL SOCKET URL
#
# It holds no state, so it outlives any engine. A call that is tried again keeps its key, by which
# the engine stores a message once.
PATH=/usr/bin:/bin:$PATH
LC_ALL=C
export LC_ALL
cd "$1" || exit
PATIENCE_SECONDS=20
REFUSED=22
series=$$.$(date +%s)
count=0

# Clients put a request's id first or last. A notification has none, and gets no answer.
reply() {
  printf '%s\n' "$line" | sed -n -E \
    -e 's/^\{("jsonrpc": ?"2.0", ?)?"id": ?([0-9]+|"[^"\\]*").*/\2/p' -e t \
    -e 's/.*[,{] ?"id": ?([0-9]+|"[^"\\]*")\}$/\1/p' | while IFS= read -r id; do
    printf '{"jsonrpc":"2.0","id":%s,"%s":%s}\n' "$id" "$1" "$2"
  done
}

fail() { reply error "{\"code\":-32000,\"message\":\"$1\"}"; }

# An agent starts this server again for a new conversation or a subagent, and waits for the
# handshake, so only a call may wait for an engine. Returns false to have it tried again.
without_engine() {
  case $line in
  *'"tools/call"'*)
    [ $((waited += 1)) -gt $PATIENCE_SECONDS ] || return
    fail "Muster is not running. Try later, and check read_mail before you send a message again."
    ;;
  *'"initialize"'*) reply result "$(cat mcp.greeting)" ;;
  *'"tools/list"'*) reply result "$(cat mcp.tools)" ;;
  *) fail "Muster is not running." ;;
  esac
  return 0
}

while IFS= read -r line; do
  count=$((count + 1))
  waited=0
  while :; do
    answer=$(printf '%s' "$line" | "$2" -q -sf --noproxy '*' --unix-socket "$3" \
      -H @mcp.credential -H "Idempotency-Key: $series.$count" -H Expect: --data-binary @- "$4")
    case $? in
    0) [ -z "$answer" ] || printf '%s\n' "$answer" ;;
    "$REFUSED") fail "Muster refused this call: it is far over the size limit, or this launch has ended." ;;
    *) without_engine || { sleep 1 && continue; } ;;
    esac
    break
  done
done
