# What the benchmark's peers run, under Muster and under each baseline: bash peer.sh KIND GATE
# A spinner and a flood write only while the file GATE exists, so that one side rests while the
# other is measured. Resting starts no process.
kind=$1 gate=$2
stty -icanon -echo

for ((line = 1; line <= 20; line++)); do
  printf '\e[36m%4d\e[0m  src/cart/total.ts  \e[32m+%d\e[0m  keep the discount when a line goes\n' $line $line
done
[[ $kind == history ]] && cat "$gate"
printf 'ready> '

case $kind in
  echo | history) cat ;;
  spinner)
    frames=(· ✢ ✳ ✶ ✻ ✽)
    for ((tick = 0; ; tick++)); do
      [[ -e $gate ]] && printf '\rready> \e[33m%s\e[0m Working… \e[2m(%d)\e[0m\e[K' "${frames[tick % 6]}" $tick
      read -rt 0.1
    done
    ;;
  flood)
    while :; do
      if [[ -e $gate ]]; then
        seq -f $'\e[32m%08g\e[0m compiling src/cart/total.ts, as fast as the terminal takes it' 20000
        printf 'ready> '
      else
        read -rt 0.1
      fi
    done
    ;;
esac
