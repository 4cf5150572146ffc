# A peer that streams in rounds: bash stream.sh ORDERS DONE
# The file ORDERS holds "ROUND WRITES LINES PAUSE". When a round is over, the file DONE says which.
orders=$1 done=$2
stty -icanon -echo
printf 'ready> '
for ((last = 0; ; )); do
  read -r round writes lines pause <"$orders"
  if ((round <= last)); then
    read -rt 0.1
    continue
  fi
  for ((write = 0; write < writes; write++)); do
    printf -v line '\e[2m%d.%06d\e[0m \e[32mpass\e[0m cart/total.test.ts > 割引を保つ ✅ \e[33m%d ms\e[0m\e[K' $round $write $RANDOM
    text=
    for ((count = 0; count < lines; count++)); do text+=$'\n'$line; done
    # In one write: bash would flush at each line feed, which a vertical tab does the work of.
    printf %s "${text//$'\n'/$'\r\v'}"
    read -rt "$pause"
  done
  printf '\nready> round %d is over' $round
  echo $round >"$done"
  last=$round
done
