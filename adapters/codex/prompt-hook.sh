# Codex runs this before the first request after a start, a resume, a clear or a compaction, with
# the event on standard input. What it prints joins the conversation as a developer message.
# usage: prompt-hook.sh LAUNCH_DIR ESSENCE REVISION
#
# The rollout tells which prompt the conversation holds. Quotes inside its texts are escaped, so
# nothing that was said can pass for one of these records.
PATH=/usr/bin:/bin:$PATH
export LC_ALL=C
rollout=$(sed -n 's/.*"transcript_path":"\([^"]*\)".*/\1/p')
given='"role":"developer","content":\[\{"type":"input_text","text":"<peer_prompt [a-z0-9.=]+>'
dropped='"type":"(compacted|thread_rolled_back)"'

case $(grep -aoE "$given|$dropped" "$rollout" 2>/dev/null | tail -n 1) in
*"=$2.$3>") ;;
*"=$2."*) cat "$1/prompt-update.txt" ;;
*) cat "$1/prompt-whole.txt" ;;
esac
