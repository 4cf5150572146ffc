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
fail() {
  printf '%s\n' "$line" | sed -n -E \
    -e 's/^\{("jsonrpc": ?"2.0", ?)?"id": ?([0-9]+|"[^"\\]*").*/\2/p;t' \
    -e 's/.*[,{] ?"id": ?([0-9]+|"[^"\\]*")\}$/\1/p' | while IFS= read -r id; do
    printf '{"jsonrpc":"2.0","id":%s,"error":{"code":-32000,"message":"%s"}}\n' "$id" "$1"
  done
}

while IFS= read -r line; do
  count=$((count + 1))
  waited=0
  while :; do
    answer=$(printf '%s' "$line" | "$2" -q -sf --noproxy '*' --unix-socket "$3" \
      -H @mcp.credential -H "Idempotency-Key: $series.$count" -H Expect: --data-binary @- "$4")
    status=$?
    if [ $status = 0 ]; then
      [ -z "$answer" ] || printf '%s\n' "$answer"
    elif [ $status = $REFUSED ]; then
      fail "Muster refused this call: it is far over the size limit, or this launch has ended."
    elif [ $waited -lt $PATIENCE_SECONDS ]; then
      waited=$((waited + 1))
      sleep 1
      continue
    else
      fail "Muster is not running. Try later, and check read_mail before you send a message again."
    fi
    break
  done
done
